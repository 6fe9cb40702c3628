//! Where a variable's cells lie, from the coordinates of their centres.

use anyhow::{Context, Result, ensure};
use netcdf_reader::{NcType, NcVariable};

use super::axes::{Coordinates, positions};
use super::file::{Described, File};

/// How far a centre may be from its place on a regular grid, as a share of a cell.
const TOLERANCE: f64 = 0.01;

/// How the raster's rows and columns run through the variable.
#[derive(Clone, Copy)]
pub struct Placement {
    /// The dimension along which rows are counted, and that of columns.
    pub dims: [usize; 2],
    /// Whether each is stored from its far end.
    pub reversed: [bool; 2],
    /// In GDAL's order. `None` if the variable has no coordinates.
    pub transform: Option<[f64; 6]>,
    pub is_guessed: bool,
}

/// One coordinate as a linear function of two indices.
struct Plane {
    first: f64,
    steps: [f64; 2],
    /// The farthest that any centre is from it.
    misfit: f64,
    /// The spacing of the numbers that it is stored in.
    precision: f64,
}

impl Placement {
    pub fn unplaced(dims: [usize; 2], is_bottom_up: bool) -> Self {
        Self {
            dims,
            reversed: [is_bottom_up, false],
            transform: None,
            is_guessed: true,
        }
    }

    /// Turned as near to north up as it can be. Coordinates are multiplied by `scale`. `cell` is the
    /// width and height that the file states, which a single row or column does not show.
    pub fn of(
        file: &File,
        data: &NcVariable,
        coordinates: Coordinates,
        scale: f64,
        cell: Option<[f64; 2]>,
    ) -> Result<Self> {
        let Coordinates { mut dims, .. } = coordinates;
        let counts = dims.map(|dim| data.dimensions[dim].size as f64 - 1.0);
        let mut x = Plane::fit(file, coordinates.x, data, dims)?;
        let mut y = Plane::fit(file, coordinates.y, data, dims)?;
        let last = y.first + y.steps[0] * counts[0] + y.steps[1] * counts[1];
        ensure!(
            !coordinates.is_degrees || y.first.abs().max(last.abs()) < 91.0,
            "{} is marked as a latitude, but runs from {} to {last}. GDAL marks it so if a raster \
             has no coordinate system; convert that again with -a_srs",
            coordinates.y.name,
            y.first
        );
        let lengths = [0, 1].map(|at| x.steps[at].hypot(y.steps[at]));
        let spanned = (0..2).filter(|&at| counts[at] > 0.0).map(|at| lengths[at]);
        let size = spanned.fold(f64::INFINITY, f64::min);
        for plane in [&mut x, &mut y] {
            let slack = size * TOLERANCE + plane.precision.min(size / 2.0);
            ensure!(
                size > 0.0 && plane.misfit <= slack,
                "{} and {} are not evenly spaced, and only regular grids are read; interpolate it \
                 onto one first",
                coordinates.x.name,
                coordinates.y.name
            );
            for (step, count) in plane.steps.iter_mut().zip(counts) {
                // Rounding must not make a grid seem rotated.
                if step.abs() < size * TOLERANCE
                    && step.abs() * count <= plane.precision + size * 1e-6
                {
                    *step = 0.0;
                }
            }
        }
        for at in (0..2).filter(|&at| counts[at] == 0.0) {
            let is_x = positions(coordinates.x, data) == Some(vec![dims[at]]);
            let is_y = positions(coordinates.y, data) == Some(vec![dims[at]]);
            (x.steps[at], y.steps[at]) = match cell {
                Some([width, _]) if is_x => (width / scale, 0.0),
                Some([_, height]) if is_y => (0.0, height / scale),
                _ => (-y.steps[1 - at], x.steps[1 - at]),
            };
        }
        let [mut down, mut across] = [0, 1].map(|at| ([x.steps[at], y.steps[at]], counts[at]));
        if (down.0[0] * across.0[1]).abs() > (down.0[1] * across.0[0]).abs() {
            dims.reverse();
            (down, across) = (across, down);
        }
        let reversed = [down.0[1] > 0.0, across.0[0] < 0.0];
        let mut corner = [x.first, y.first];
        for ((step, count), is_reversed) in [&mut down, &mut across].into_iter().zip(reversed) {
            for (corner, step) in corner.iter_mut().zip(step) {
                if is_reversed {
                    *corner += *step * *count;
                    *step = 0.0 - *step;
                }
                *corner -= *step / 2.0;
            }
        }
        if coordinates.is_degrees && corner[0] >= 180.0 {
            corner[0] -= 360.0;
        }
        let transform = [
            corner[0],
            across.0[0],
            down.0[0],
            corner[1],
            across.0[1],
            down.0[1],
        ];
        ensure!(
            transform[1] * transform[5] != transform[2] * transform[4],
            "its coordinates do not show how large a cell is"
        );
        Ok(Self {
            dims,
            reversed,
            is_guessed: !coordinates.are_stated,
            transform: Some(transform.map(|term| term * scale)),
        })
    }
}

impl Plane {
    /// Centres that are missing, as those of a model's inactive cells may be, are left out.
    fn fit(
        file: &File,
        variable: &NcVariable,
        data: &NcVariable,
        dims: [usize; 2],
    ) -> Result<Self> {
        let own = positions(variable, data).unwrap_or_default();
        let values = file.read_all(variable)?;
        let (mut sizes, mut strides, mut stride) = ([1; 2], [0; 2], 1);
        for (dim, stored) in own.iter().zip(&variable.dimensions).rev() {
            let at = usize::from(*dim == dims[1]);
            (sizes[at], strides[at]) = (stored.size as usize, stride);
            stride *= sizes[at];
        }
        let value = |[i, j]: [usize; 2]| values[i * strides[0] + j * strides[1]];
        let all = (0..sizes[0]).flat_map(|i| (0..sizes[1]).map(move |j| [i, j]));
        let known = all.filter(|&at| value(at).is_finite());
        let steps = [0, 1].map(|axis| {
            let inner = known.clone().filter(|at| at[axis] + 1 < sizes[axis]);
            let rise = |at @ [i, j]: [usize; 2]| value([i + 1 - axis, j + axis]) - value(at);
            mean(inner.map(rise)).unwrap_or(0.0)
        });
        let start = |at: [usize; 2]| value(at) - steps[0] * at[0] as f64 - steps[1] * at[1] as f64;
        let any = known.clone().next().map(start);
        let any = any.with_context(|| format!("{} holds no coordinates", variable.name))?;
        let first = any + mean(known.clone().map(|at| start(at) - any)).unwrap_or(0.0);
        let largest = known.clone().map(|at| value(at).abs()).fold(0.0, f64::max);
        Ok(Self {
            first,
            steps,
            misfit: known
                .map(|at| (start(at) - first).abs())
                .fold(0.0, f64::max),
            precision: match variable.dtype {
                NcType::Float => largest * f64::from(f32::EPSILON),
                _ => 0.0,
            },
        })
    }
}

/// A warning if a coordinate is not in the middle of its `bounds`. Those are not used, since xarray
/// leaves them as they were when it regrids.
pub fn off_centre(file: &File, variable: &NcVariable) -> Option<String> {
    let bounds = file.find(&variable.text("bounds"), variable)?;
    let (&[count], &[_, 2]) = (&variable.shape()[..], &bounds.shape()[..]) else {
        return None;
    };
    // The outermost may be cut short, as at a pole.
    let middle = (count / 2, count / 2 + 1);
    let [one, other] = file.read(bounds, &[middle, (0, 2)]).ok()?.try_into().ok()?;
    let own = *file.read(variable, &[middle]).ok()?.first()?;
    ((f64::midpoint(one, other) - own).abs() > 0.1 * (other - one).abs()).then(|| {
        format!(
            "its {} is taken for the centres of its cells, although {} says otherwise",
            variable.name, bounds.name
        )
    })
}

/// Of those that are finite.
fn mean(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let finite = numbers.filter(|number| number.is_finite());
    let (sum, count) = finite.fold((0.0, 0.0), |(sum, count), number| {
        (sum + number, count + 1.0)
    });
    (count > 0.0).then_some(sum / count)
}
