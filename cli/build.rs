//! Links the program at a fixed address on x86-64 Linux.
//!
//! Otherwise the loader patches every pointer in the projection and encoding tables at each
//! start, which takes longer than solving a contest case does.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu")
        && !std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|on| on.contains("crt-static"))
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
