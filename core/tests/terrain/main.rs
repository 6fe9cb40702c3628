//! The terrain engine against the rules in their plainest form.

mod cases;
mod input;
mod maps;
mod plain;
mod routes;
