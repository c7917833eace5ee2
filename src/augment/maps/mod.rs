//! Methods that change the symbols of one example by a map.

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
