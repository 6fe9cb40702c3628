//! Shares an amount out evenly over the cells or lines that lie in an area.
//!
//! The places in the area are put in order along a curve that fills it, and the amount is dealt out
//! along that curve. So any compact part of the area gets close to its share, with no randomness.

use headstart_core::{Cell, Grid};

use crate::segment::Segment;
use crate::vector::Shape;
use crate::vector::rings::sides;
use crate::{Bounds, GridSpec, Point};

/// Where there would be more places than this, they are taken farther apart.
const MAX_SITES: f64 = 4e6;

/// A place, and how much ground it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    at: Point,
    weight: f64,
}

/// Where things may be put.
pub enum Sites<'a> {
    /// The centres of the cells that are true.
    Cells(GridSpec, &'a Grid<bool>),
    Lines(AlongLines),
}

pub struct AlongLines {
    /// By level strips, and within each by x.
    sites: Vec<Site>,
    strip: f64,
    margin: f64,
}

impl Sites<'_> {
    /// Places about every `step` along the segments. One within `margin` of an area is in it, so
    /// that a street that divides two blocks belongs to both.
    pub fn along(segments: &[Segment], step: f64, margin: f64) -> Self {
        let length: f64 = segments.iter().map(|it| it.length()).sum();
        let step = step.max(length / MAX_SITES);
        let (mut sites, strip) = (Vec::new(), 32.0 * step);
        for &Segment { from, to } in segments {
            let count = (from.distance(to) / step).ceil();
            sites.extend((0..count as usize).map(|index| Site {
                at: from.towards(to, (index as f64 + 0.5) / count),
                weight: from.distance(to) / count,
            }));
        }
        sites.sort_by(|a, b| {
            let strips = strip_of(a.at, strip).cmp(&strip_of(b.at, strip));
            strips.then(a.at.x.total_cmp(&b.at.x))
        });
        Self::Lines(AlongLines {
            sites,
            strip,
            margin,
        })
    }

    /// Deals `amount` out in lots of `lot` and one remainder. Lots that fall together are joined.
    /// It is empty if the polygons among `shapes` hold no place. Each `turn` starts at another point
    /// of the curve, so that many areas with few lots do not all lean the same way.
    pub fn scatter(
        &self,
        shapes: &[Shape],
        amount: f64,
        lot: f64,
        turn: usize,
    ) -> Vec<(Point, f64)> {
        let mut sites = Vec::from_iter(shapes.iter().flat_map(|shape| self.within(shape)));
        let Some(bounds) = Bounds::around(sites.iter().map(|site| site.at)) else {
            return Vec::new();
        };
        sites.sort_by_cached_key(|site| along_curve(site.at, bounds));
        // The golden ratio's multiples are spread as evenly as any can be.
        let phase = (0.5 + turn as f64 * 0.618_033_988_749_895).fract();
        let whole: f64 = sites.iter().map(|site| site.weight).sum();
        let (mut lots, mut at, mut passed) = (Vec::<(Point, f64)>::new(), 0, 0.0);
        for index in 0..(amount / lot).ceil() as usize {
            let dealt = index as f64 * lot;
            let own = lot.min(amount - dealt);
            let middle = (dealt + own * phase) / amount * whole;
            while at + 1 < sites.len() && passed + sites[at].weight < middle {
                (passed, at) = (passed + sites[at].weight, at + 1);
            }
            match lots.last_mut() {
                Some((place, joined)) if *place == sites[at].at => *joined += own,
                _ => lots.push((sites[at].at, own)),
            }
        }
        lots
    }

    /// Whether a polygon holds no place.
    pub fn misses(&self, shape: &Shape) -> bool {
        self.within(shape).is_empty()
    }

    fn within(&self, shape: &Shape) -> Vec<Site> {
        let (Shape::Polygon(rings), Some(bounds)) = (shape, Bounds::around(shape.points())) else {
            return Vec::new();
        };
        match self {
            Self::Cells(grid, cells) => inside(rings, centres(*grid, cells, bounds), 0.0),
            Self::Lines(lines) => {
                inside(rings, lines.near(bounds.grown(lines.margin)), lines.margin)
            }
        }
    }
}

fn strip_of(at: Point, strip: f64) -> i64 {
    (at.y / strip).floor() as i64
}

impl AlongLines {
    fn near(&self, bounds: Bounds) -> Vec<Site> {
        let strip = |at: Point| strip_of(at, self.strip);
        let start = self
            .sites
            .partition_point(|site| strip(site.at) < strip(bounds.min));
        let (mut rest, mut found) = (&self.sites[start..], Vec::new());
        while let Some(first) = rest
            .first()
            .filter(|site| strip(site.at) <= strip(bounds.max))
        {
            let (own, later) =
                rest.split_at(rest.partition_point(|site| strip(site.at) == strip(first.at)));
            let own = &own[own.partition_point(|site| site.at.x < bounds.min.x)..];
            found.extend(own.iter().take_while(|site| site.at.x <= bounds.max.x));
            rest = later;
        }
        found
    }
}

fn centres(grid: GridSpec, cells: &Grid<bool>, bounds: Bounds) -> Vec<Site> {
    let (a, b) = (grid.to_grid(bounds.min), grid.to_grid(bounds.max));
    let span =
        |a: f64, b: f64, count: usize| a.min(b) as usize..(a.max(b).ceil() as usize).min(count);
    let (rows, cols) = (span(a.y, b.y, grid.rows), span(a.x, b.x, grid.cols));
    let all = rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
    let open = all.filter(|&cell| cells[cell]);
    let stride = (open.clone().count() as f64 / MAX_SITES).ceil().max(1.0);
    let site = |cell| Site {
        at: grid.centre(cell),
        weight: stride,
    };
    open.step_by(stride as usize).map(site).collect()
}

/// By the even-odd rule. Each side looks only at the places that are level with it.
fn inside(rings: &[Vec<Point>], mut sites: Vec<Site>, margin: f64) -> Vec<Site> {
    sites.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    let (mut is_in, mut is_near) = (vec![false; sites.len()], vec![false; sites.len()]);
    for (a, b) in rings.iter().flat_map(|ring| sides(ring)) {
        let start = sites.partition_point(|site| site.at.y < a.y.min(b.y) - margin);
        let end = sites.partition_point(|site| site.at.y <= a.y.max(b.y) + margin);
        for (index, &Site { at, .. }) in (start..).zip(&sites[start..end]) {
            let crosses = (a.y <= at.y) != (b.y <= at.y);
            is_in[index] ^= crosses && at.x < a.towards(b, (at.y - a.y) / (b.y - a.y)).x;
            is_near[index] |= margin > 0.0 && Segment::new(a, b).nearest(at).0 <= margin;
        }
    }
    let mut kept = is_in
        .into_iter()
        .zip(is_near)
        .map(|(is_in, is_near)| is_in | is_near);
    sites.retain(|_| kept.next() == Some(true));
    sites
}

/// A point's position along the Z-order curve, which interleaves the bits of x and y.
fn along_curve(at: Point, bounds: Bounds) -> u32 {
    let side = (bounds.max.x - bounds.min.x).max(bounds.max.y - bounds.min.y);
    let apart = |offset: f64| {
        let steps = [
            (8, 0x00ff_00ff),
            (4, 0x0f0f_0f0f),
            (2, 0x3333_3333),
            (1, 0x5555_5555),
        ];
        let bits = u32::from((offset / side * 65_536.0) as u16);
        steps
            .iter()
            .fold(bits, |bits, (by, mask)| (bits | bits << by) & mask)
    };
    apart(at.x - bounds.min.x) | apart(at.y - bounds.min.y) << 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn square(min: f64, max: f64) -> Vec<Point> {
        let (min, max) = (Point::new(min, min), Point::new(max, max));
        Bounds { min, max }.corners().to_vec()
    }

    #[test]
    fn lines_get_their_share_by_length_and_a_border_street_counts() {
        let level = |y: f64, to: f64| Segment::new(Point::new(-50.0, y), Point::new(to, y));
        // Along the top, through the hole, a short one, and one outside.
        let streets = [
            level(100.0, 150.0),
            level(50.0, 100.0),
            level(10.0, 20.0),
            level(102.0, 100.0),
        ];
        let block = [Shape::Polygon(vec![square(0.0, 100.0), square(30.0, 70.0)])];
        let lots = Sites::along(&streets, 1.0, 0.1).scatter(&block, 360.0, 1.0, 0);
        let on = |y: f64| {
            lots.iter()
                .filter(|lot| lot.0.y == y)
                .map(|lot| lot.1)
                .sum::<f64>()
        };
        assert_eq!(
            [100.0, 50.0, 10.0, 102.0].map(on),
            [200.0, 120.0, 40.0, 0.0]
        );
    }

    #[test]
    fn areas_of_one_head_each_do_not_all_lean_one_way() {
        let (grid, open) = (GridSpec::of_pixels(10, 10), Grid::filled(10, 10, true));
        let area = [Shape::Polygon(vec![square(0.0, 10.0)])];
        let lots =
            (0..200).flat_map(|turn| Sites::Cells(grid, &open).scatter(&area, 1.0, 1.0, turn));
        assert!(lots.filter(|lot| lot.0.x < 4.0).count().abs_diff(80) < 8);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn all_is_dealt_out_evenly_to_the_open_cells_inside(
            open in prop::collection::vec(any::<bool>(), 144),
            corners in prop::collection::vec((-3.0..15.0, -3.0..15.0), 3..8),
            amount in 0.01..2000.0,
            lot in 1..4u8,
        ) {
            let (grid, lot) = (GridSpec::of_pixels(12, 12), f64::from(lot));
            let open = Grid::from_values(12, 12, open).unwrap();
            let ring = Vec::from_iter(corners.into_iter().map(|(x, y)| Point::new(x, y)));
            let holds = |at: &Point| {
                let is_left = |&(a, b): &(Point, Point)| (b.x - a.x) * (at.y - a.y) > (b.y - a.y) * (at.x - a.x);
                let crossed = sides(&ring).filter(|side| (side.0.y > at.y) != (side.1.y > at.y) && is_left(side) == (side.1.y > at.y));
                crossed.count() % 2 == 1
            };
            let homes = open.cells().filter(|&cell| open[cell]).map(|cell| grid.centre(cell));
            let homes = Vec::from_iter(homes.filter(holds));
            let lots = Sites::Cells(grid, &open).scatter(&[Shape::Polygon(vec![ring])], amount, lot, 0);
            prop_assert!(lots.iter().all(|(at, _)| homes.contains(at)));
            for home in &homes {
                let own: f64 = lots.iter().filter(|(at, _)| at == home).map(|lot| lot.1).sum();
                prop_assert!((own - amount / homes.len() as f64).abs() <= lot);
            }
            let total: f64 = lots.iter().map(|lot| lot.1).sum();
            prop_assert_eq!(total, if homes.is_empty() { 0.0 } else { amount });
        }
    }
}
