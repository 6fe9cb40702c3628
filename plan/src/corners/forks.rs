//! Lines that leave a vertex side by side.

use std::collections::BTreeSet;

use headstart_core::Cell;
use headstart_geo::GridSpec;
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::vector::Shape;
use rayon::prelude::*;

use super::{LONGEST, SEAM, link};

/// The ways from one leg of a vertex to another, out to where their cells last touch. Legs may share
/// cells, and then have no link to tell them apart.
pub fn forks<'a>(ground: impl Iterator<Item = &'a Shape>, grid: GridSpec) -> Vec<Vec<Cell>> {
    // Each line's cells, and each vertex's place with its line and its position among those.
    let (mut traces, mut vertices) = (Vec::<Vec<Cell>>::new(), Vec::new());
    for shape in ground {
        let (Shape::Line(line), mut cells) = (shape, Vec::new()) else {
            continue;
        };
        for (at, &point) in line.iter().enumerate() {
            let side = Shape::Line(vec![line[at.saturating_sub(1)], point]);
            rasterize(&side, grid, Cover::Touched, |cell| {
                cells.extend((cells.last() != Some(&cell)).then_some(cell));
            });
            let place = grid.to_grid(point);
            let place = [place.x, place.y].map(|it| (it / SEAM).round() as i64);
            vertices.extend(
                cells
                    .len()
                    .checked_sub(1)
                    .map(|at| (place, traces.len(), at)),
            );
        }
        traces.push(cells);
    }
    vertices.par_sort_unstable();
    let legs = |&(_, line, at): &(_, usize, usize)| {
        let [back, forth] = [&traces[line][..=at], &traces[line][at..]];
        let back = Vec::from_iter(back.iter().rev().take(LONGEST).copied());
        [back, forth[..forth.len().min(LONGEST)].to_vec()]
    };
    let way = |one: &[Cell], other: &[Cell]| {
        let pairs = (0..one.len()).flat_map(|a| (0..other.len()).map(move |b| (a, b)));
        let touches = |&(a, b): &(usize, usize)| {
            a + b > 1 && (one[a] == other[b] || link(one[a], other[b]).is_some())
        };
        let (a, b) = pairs.filter(touches).max_by_key(|(a, b)| a + b)?;
        Some(Vec::from_iter(
            one[..=a].iter().rev().chain(&other[1..=b]).copied(),
        ))
    };
    let each = vertices
        .par_chunk_by(|a, b| a.0 == b.0)
        .flat_map_iter(|meeting| {
            // A street that is listed each way is one leg.
            let legs = Vec::from_iter(BTreeSet::from_iter(meeting.iter().flat_map(legs)));
            let pairs = (0..legs.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            Vec::from_iter(pairs.filter_map(|(a, b)| way(&legs[a], &legs[b])))
        });
    each.collect()
}
