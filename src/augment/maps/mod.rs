//! Methods that change the symbols of one example by a map.

mod batch;
mod doubts;
mod group;
mod local;
mod mapper;
mod strategy;
mod swap;

pub(crate) use doubts::Doubts;
pub(crate) use mapper::Mapper;
pub(super) use strategy::Change;
