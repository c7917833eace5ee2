//! Lets the programs find, when they run, a z3 that is outside the system's folders.

fn main() {
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    let is_set = |name| std::env::var_os(name).is_some();
    if let Ok(folder) = std::env::var("Z3_LIBRARY_PATH_OVERRIDE")
        && is_set("CARGO_FEATURE_Z3")
        && is_set("CARGO_CFG_UNIX")
    {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
