//! Stores times in less space without ever making a place look safer.

/// The nearest `f32` that is not later.
pub fn rounded_down(time: f64) -> f32 {
    let nearest = time as f32;
    if f64::from(nearest) > time {
        nearest.next_down()
    } else {
        nearest
    }
}
