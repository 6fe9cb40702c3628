//! Notches in polygons that pass between the centres of cells.

use std::collections::BTreeSet;

use headstart_core::{Cell, Grid};
use headstart_geo::vector::{Interior, Shape};
use headstart_geo::{GridSpec, Point};
use rayon::prelude::*;

use super::{AREA, SEAM};

/// The cells that share a side and have their centres in polygons, but something else between them.
pub fn notches(ground: &[&Shape], links: &Grid<u8>, grid: GridSpec) -> BTreeSet<[Cell; 2]> {
    let land = Interior::new(ground.iter().copied());
    let rings = ground.iter().flat_map(|shape| match shape {
        Shape::Polygon(rings) => &rings[..],
        _ => &[],
    });
    let sides = Vec::from_iter(rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))));
    // Where a side crosses the middle of each row or, with x and y swapped, of each column.
    let across = |(&from, &to): (&Point, &Point), is_swapped: bool| {
        let turned = move |at: Point| if is_swapped { at.swapped() } else { at };
        let [a, b] = [from, to].map(|at| turned(grid.to_grid(at)));
        let count = if is_swapped { grid.cols } else { grid.rows };
        let first = move |y: f64| ((y - 0.5).ceil() as usize).min(count);
        let land = &land;
        (first(a.y.min(b.y))..first(a.y.max(b.y))).filter_map(move |row| {
            let y = row as f64 + 0.5;
            let x = a.towards(b, (y - a.y) / (b.y - a.y)).x;
            let on_map = |x| grid.to_map(turned(Point::new(x, y)));
            let centres = [0.5, 1.5].map(|by| on_map((x - 0.5).floor() + by));
            let [one, other] =
                centres.map(|at| grid.cell_at(at).filter(|&it| links[it] & AREA != 0));
            let (one, other) = one.zip(other)?;
            let is_gap = [-SEAM, SEAM]
                .iter()
                .any(|by| !land.contains(on_map(x + by)));
            (is_gap && centres.iter().all(|&at| land.contains(at))).then_some([one, other])
        })
    };
    let each = sides.into_par_iter();
    each.flat_map_iter(|side| across(side, false).chain(across(side, true)))
        .collect()
}
