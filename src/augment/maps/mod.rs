//! Methods that change the symbols of one example by a map.

mod ambiguity;
mod batch;
mod group;
mod local;
mod mapper;
mod strategy;
mod swap;

pub(crate) use ambiguity::Ambiguity;
pub(crate) use mapper::Mapper;
pub(super) use strategy::Change;
