//! Which variables give another's x, y and time.

use netcdf_reader::{NcType, NcVariable};

use super::file::{Described, File, is_numeric, leaf};

/// The most coordinate variables that are tried along one axis.
const MAX_TRIED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy)]
struct Role {
    axis: Axis,
    is_degrees: bool,
    /// By its attributes, and not just by its name.
    is_stated: bool,
}

/// Two variables that place a third one's cells.
#[derive(Clone, Copy)]
pub struct Coordinates<'a> {
    pub x: &'a NcVariable,
    pub y: &'a NcVariable,
    /// The positions, among the third one's dimensions, of the two that they span.
    pub dims: [usize; 2],
    pub is_degrees: bool,
    /// By their attributes, and not just by their names or their order.
    pub are_stated: bool,
}

fn role(variable: &NcVariable) -> Option<Role> {
    let lower = |name| variable.text(name).to_lowercase();
    let (standard, units) = (lower("standard_name"), lower("units"));
    let toward = units
        .strip_prefix("degree")
        .map(|rest| rest.trim_start_matches(['s', '_', ' ']));
    let by_name = match leaf(variable).to_lowercase().as_str() {
        "x" | "xc" | "easting" | "east" | "x_coordinate" => Some((Axis::X, false)),
        "y" | "yc" | "northing" | "north" | "y_coordinate" => Some((Axis::Y, false)),
        "lon" | "long" | "longitude" => Some((Axis::X, true)),
        "lat" | "latitude" => Some((Axis::Y, true)),
        _ => None,
    };
    let is_named_degrees = by_name.is_some_and(|(_, degrees)| degrees) || toward.is_some();
    let stated = match (standard.as_str(), toward, lower("axis").as_str()) {
        ("projection_x_coordinate", ..) => Some((Axis::X, false)),
        ("projection_y_coordinate", ..) => Some((Axis::Y, false)),
        ("longitude", ..) | (_, Some("east" | "e"), _) => Some((Axis::X, true)),
        ("latitude", ..) | (_, Some("north" | "n"), _) => Some((Axis::Y, true)),
        (.., "x") => Some((Axis::X, is_named_degrees)),
        (.., "y") => Some((Axis::Y, is_named_degrees)),
        _ => None,
    };
    let (axis, is_degrees) = stated.or(by_name.map(|(axis, _)| (axis, is_named_degrees)))?;
    is_numeric(variable).then_some(Role {
        axis,
        is_degrees,
        is_stated: stated.is_some(),
    })
}

/// The file's variables that hold an x or a y.
pub struct Axes<'a> {
    file: &'a File,
    known: Vec<(&'a NcVariable, Role)>,
}

impl<'a> Axes<'a> {
    pub fn of(file: &'a File) -> Self {
        let known = file.variables.iter().filter_map(|it| Some((it, role(it)?)));
        Self {
            file,
            known: known.collect(),
        }
    }

    /// The variables that may be rasters.
    pub fn rasters(&self) -> Vec<&'a NcVariable> {
        let all = self.file.variables.iter();
        let bounds = Vec::from_iter(
            all.clone()
                .map(|it| it.text("bounds"))
                .filter(|it| !it.is_empty()),
        );
        let is_data =
            |it: &NcVariable| role(it).is_none() && !bounds.iter().any(|name| name == leaf(it));
        all.filter(|it| it.ndim() >= 2 && is_numeric(it) && is_data(it))
            .collect()
    }

    /// Whether the file has an unstructured mesh, or a list of points.
    pub fn has_mesh(&self) -> bool {
        let along = |axis| {
            let own = self
                .known
                .iter()
                .filter(move |(it, role)| role.axis == axis && it.ndim() == 1);
            own.map(|(it, _)| &it.dimensions[0].name)
        };
        self.file
            .variables
            .iter()
            .any(|it| it.text("cf_role") == "mesh_topology")
            || along(Axis::X).any(|x| along(Axis::Y).any(|y| x == y))
    }

    /// The pairs that may place its cells, the likeliest first.
    pub fn pairs(&self, data: &NcVariable) -> Vec<Coordinates<'a>> {
        let listed = data.text("coordinates");
        let along = |axis| {
            let own = self
                .known
                .iter()
                .filter(|(it, role)| role.axis == axis && is_visible(self.file, it, data));
            let spanning = own.filter_map(|&(it, role)| Some((it, role, positions(it, data)?)));
            let mut found =
                Vec::from_iter(spanning.filter(|(.., dims)| matches!(dims.len(), 1 | 2)));
            found.sort_by_key(|(it, role, dims)| {
                let is_listed = listed.split_whitespace().any(|name| name == leaf(it));
                // A bare `x` beside other coordinates may only count the columns.
                let has_unit = !["", "1"].contains(&&*it.text("units"));
                let is_sure = is_listed || has_unit || !it.text("standard_name").is_empty();
                (
                    !is_sure,
                    role.is_degrees,
                    dims.len(),
                    usize::MAX - it.name.matches('/').count(),
                )
            });
            found.truncate(MAX_TRIED);
            found
        };
        let (mut pairs, ys) = (Vec::new(), along(Axis::Y));
        for (x, role, own) in along(Axis::X) {
            for (y, _, other) in ys
                .iter()
                .filter(|(_, other, _)| other.is_degrees == role.is_degrees)
            {
                let mut dims = [&own[..], other].concat();
                dims.sort_unstable();
                dims.dedup();
                if let (Ok(dims), true) = (dims.try_into(), own.len() == other.len()) {
                    pairs.push(Coordinates {
                        x,
                        y,
                        dims,
                        is_degrees: role.is_degrees,
                        are_stated: role.is_stated,
                    });
                }
            }
        }
        pairs
    }

    /// The coordinates of two dimensions that do not say which is which. The conventions put y first.
    pub fn by_order(&self, data: &NcVariable, dims: [usize; 2]) -> Option<Coordinates<'a>> {
        let [y, x] = dims.map(|dim| {
            let found = self.file.find(&data.dimensions[dim].name, data)?;
            (is_numeric(found) && positions(found, data)? == [dim]).then_some(found)
        });
        let (x, y) = (x?, y?);
        let is = |it, axis| role(it).is_some_and(|role| role.axis == axis);
        let is_degrees = [x, y]
            .iter()
            .any(|it| role(it).is_some_and(|role| role.is_degrees));
        let (x, y) = if is(x, Axis::Y) || is(y, Axis::X) {
            (y, x)
        } else {
            (x, y)
        };
        Some(Coordinates {
            x,
            y,
            dims,
            is_degrees,
            are_stated: false,
        })
    }
}

/// Whether it is in the data's group or one above, and no nearer one has its name.
fn is_visible(file: &File, variable: &NcVariable, data: &NcVariable) -> bool {
    let nearest = file.find(leaf(variable), data);
    nearest.is_some_and(|it| it.name == variable.name)
}

/// Where each of its dimensions stands among those of `data`, if they all do.
pub fn positions(variable: &NcVariable, data: &NcVariable) -> Option<Vec<usize>> {
    let position = |own: &netcdf_reader::NcDimension| {
        let mut all = data.dimensions.iter();
        all.position(|it| it.name == own.name && it.size == own.size)
    };
    let found: Vec<usize> = variable
        .dimensions
        .iter()
        .map(position)
        .collect::<Option<_>>()?;
    (!matches!(found[..], [one, other] if one == other)).then_some(found)
}

pub fn is_time_name(name: &str) -> bool {
    let name = name.to_lowercase();
    name == "t" || name.starts_with("time") || name.ends_with("time")
}

/// The variables that may time the steps along `dim`, or with no such dimension the only step. The
/// likeliest is first.
pub fn times<'a>(file: &'a File, data: &NcVariable, dim: Option<usize>) -> Vec<&'a NcVariable> {
    let listed = data.text("coordinates");
    let is_own = |it: &NcVariable| {
        let mut names = listed
            .split_whitespace()
            .chain(data.dimensions.iter().map(|dim| dim.name.as_str()));
        names.any(|name| name == leaf(it))
    };
    let fits = |it: &&NcVariable| match (positions(it, data).as_deref(), dim) {
        (Some(&[own]), Some(dim)) => own == dim,
        (_, None) => it.shape().iter().all(|&size| size == 1),
        _ => false,
    };
    let is_time = |it: &&NcVariable| {
        let is_stated = it.text("axis") == "T" || it.text("standard_name") == "time";
        let is_dated = crate::time::is_dated(&it.text("units"));
        it.text("standard_name") != "forecast_reference_time"
            && (is_stated
                || leaf(it) == "time"
                || is_own(it) && (is_dated || is_time_name(leaf(it))))
    };
    let numeric = file.variables.iter().filter(|it| is_numeric(it));
    let is_dimension = |it| dim.is_some_and(|dim| data.dimensions[dim].name == leaf(it));
    let mut found = Vec::from_iter(numeric.filter(fits).filter(is_time));
    found.retain(|it| is_visible(file, it, data));
    found.sort_by_key(|it| (it.text("units").is_empty(), !is_dimension(it), !is_own(it)));
    found
}

/// A warning if the steps' own numbers lose to another variable, and do more than count them.
pub fn rival_time(file: &File, data: &NcVariable, dim: usize) -> Option<String> {
    let times = times(file, data, Some(dim));
    let (used, others) = times.split_first()?;
    let own = others
        .iter()
        .find(|it| leaf(it) == data.dimensions[dim].name)?;
    let steps = file.read_all(own).ok()?;
    steps.array_windows().any(|[a, b]| b - a != 1.0).then(|| {
        format!(
            "its steps are timed by {}, and not by {}, which has no unit; if that is wrong, give --slice-times",
            used.name, own.name
        )
    })
}

/// A warning if single precision has made the steps uneven, as it does far from the unit's date.
pub fn rounded_time(file: &File, data: &NcVariable, dim: usize) -> Option<String> {
    let times = times(file, data, Some(dim));
    let time = times.first().filter(|it| it.dtype == NcType::Float)?;
    let steps = file.read_all(time).ok()?;
    let last = steps.last()?.abs() as f32;
    let error = f64::from(last.next_up() - last) * crate::units::seconds(&time.text("units"))?;
    let is_uneven = steps.array_windows().any(|[a, b, c]| b - a != c - b);
    (error > 1.0 && is_uneven).then(|| {
        format!(
            "{} is in single precision, so its times may be off by {error:.0} s; if they should be evenly spaced, give --slice-times",
            time.name
        )
    })
}
