//! Methods that change the symbols of one example by a map. Start at [`Mapper`].
//!
//! The `rewriter` finds the symbols of a row that may move, a `strategy` proposes moves for them, and
//! the rewriter turns those into edits. The strategies are `swap`, `refill`, `group` and `local`;
//! `ties` and `concord` add the moves that a lexicon's relations and features demand. `batch` and
//! `unseen` do a whole data set, and `turns` one row for each epoch. `swapper` serves the probe, and
//! `witnessing` the certificates.
//!
//! Every change passes the kernel in `View::check`, but for those of the baseline `substitute`.

mod ambiguity;
mod batch;
mod concord;
mod group;
mod local;
mod mapper;
mod refill;
mod rewriter;
mod strategy;
mod swap;
mod swapper;
mod ties;
mod turns;
mod unseen;
mod witnessing;

pub(crate) use mapper::Mapper;
pub(crate) use rewriter::{Rewriter, Table};
pub(super) use strategy::Change;
pub(crate) use swapper::{Swap, Swapper};
pub(crate) use witnessing::{Witness, Witnessing};
