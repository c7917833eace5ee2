import Tools.CheckCertificate

/-! This stands apart because the audit imports all of `Tools/` at once, which allows only one `main`. -/

def main : List String → IO UInt32 := Lexsym.Witness.checkFiles
