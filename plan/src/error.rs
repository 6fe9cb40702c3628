//! Why a study cannot be done.

use std::io;
use std::path::PathBuf;

use headstart_core::words::{number, some_of};
use headstart_core::{network, terrain};
use headstart_geo::raster::Sample;
use headstart_geo::text::excerpt;
use headstart_geo::{Bounds, Point, Source};

use crate::OptionError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Read(#[from] headstart_geo::Error),
    #[error(transparent)]
    Engine(#[from] terrain::Error),
    /// What `geo` found wrong with a value, such as a cell of a table or a point to project.
    #[error("{0:#}")]
    Value(#[from] anyhow::Error),
    /// An error in one layer, option or row.
    #[error("{place}: {cause}")]
    In { place: String, cause: Box<Error> },
    #[error("cannot write {}: {cause:#}", path.display())]
    Write { path: PathBuf, cause: anyhow::Error },
    #[error("{} is a folder, where a result must go", .0.display())]
    ResultIsFolder(PathBuf),
    #[error("{} is an input, and the results would replace it; choose another --out", .0.display())]
    ResultIsInput(PathBuf),

    #[error(
        "there is no map: give --walkable, --roads, or a raster for --speed, --arrival or --slices"
    )]
    NoMap,
    #[error("it does not say how large a pixel is; give that in metres with --cell-size")]
    NoPixelSize,
    #[error(
        "its cells of {0} m set the grid, so --cell-size cannot differ. If they are in feet, give --crs"
    )]
    OtherCellSize(f64),
    #[error("choose a larger --cell-size: {0}")]
    TooManyCells(anyhow::Error),
    #[error("lines and polygons cannot be laid over a raster that has no coordinates")]
    VectorsOnPixels,
    #[error("it has no lines or polygons")]
    NoShapes,
    #[error(
        "an image or a text map is read as walls and floor, but this layer needs numbers; give it as GeoTIFF or ESRI ASCII"
    )]
    NotNumbers,
    #[error("it or the map has no coordinates, so they must match cell for cell; but it has {} x {} cells, and the map {} x {}", own.1, own.0, map.1, map.0)]
    OtherShape {
        own: (usize, usize),
        map: (usize, usize),
    },
    #[error("it does not overlap the map: it runs from {own}, and the map from {map}. {}", why_apart(*own, *map))]
    MissesMap { own: Bounds, map: Bounds },
    #[error("{point} is off the map, which runs from {map}")]
    OffMap { point: Point, map: Bounds },
    #[error("x and y are swapped: {0} is far from the map, and {swapped} is on it", swapped = .0.swapped())]
    Swapped(Point),
    #[error("longitude and latitude are swapped: they run from {0}")]
    SwappedDegrees(Bounds),
    #[error("these are not longitudes and latitudes: they run from {0}")]
    NotDegrees(Bounds),
    #[error(
        "{own} and the map's system ({map}) may have different datums, and no shift between them is known. If a file names only an ellipsoid, give its datum with --crs (EPSG:4326 for WGS 84); otherwise, add the shift to the datum in its .prj file, as TOWGS84[X,Y,Z]"
    )]
    UnknownShift { own: String, map: String },
    #[error(
        "it states no coordinate system, and its cells of {0} look like degrees. If they are, add --crs EPSG:4326, or the code of their own system; if they are metres, add --crs local"
    )]
    UnstatedDegrees(f64),
    #[error("it states no coordinate system, and its numbers, from {} to {}, look like degrees. If they are, add --crs EPSG:4326, or the code of their own system; if they are metres, add --crs local", .0.min, .0.max)]
    ShapesInDegrees(Bounds),
    #[error(
        "it is not in true metres, and too wide to be drawn in {0}; give --crs with a system that suits the whole area, or cut out a part of it"
    )]
    TooWideToProject(String),
    #[error("its cells have no place in the map's coordinate system")]
    NoPlaceOnMap,
    #[error(
        "it is in longitude and latitude, but the map states no coordinate system. Give the map's with --crs; the UTM zone there is {utm}"
    )]
    DegreesOnPlainMap { utm: String },

    #[error("expected a file of {0}, but it has none")]
    NoFeatures(&'static str),
    #[error("a zone must be a polygon")]
    ZoneNotPolygon,

    #[error("no cell is walkable")]
    NothingWalkable,
    #[error("--walkable can be repeated only for files of lines and polygons")]
    SeveralGroundRasters,
    #[error(
        "--speed-attribute needs a layer of lines or polygons in --speed, --walkable or --roads; OpenStreetMap has its own speeds"
    )]
    NoFeaturesForSpeeds,
    #[error("name the attribute that holds its speeds with --speed-attribute")]
    NoSpeedAttribute,
    #[error("{0}, but a speed cannot be negative or infinite")]
    BadSpeed(Sample),
    #[error("the speed is too large")]
    HugeSpeed,
    #[error("{0}, but a mask cannot be negative; if that means nodata, the file must say so")]
    NegativeMask(Sample),
    #[error("no gap on the map is wide enough for a --body of {0} m")]
    BodyTooWide(f64),

    #[error("{0}, a negative arrival time. If it means \"not reached\", add --nodata {value:?}; if it means \"already burnt\", add --burnt {value:?}", value = Typed(.0.value))]
    NegativeArrival(Sample),
    #[error("plan wrote it in seconds, so it needs --time-unit s")]
    WrittenInSeconds,
    #[error(
        "plan wrote it, and it has unknown ground that would pass for known; give the hazard's own files instead"
    )]
    WrittenWithUnknown,
    #[error("{0}, which is most often nodata that the file does not declare. If it is, {1}")]
    UndeclaredNodata(Sample, &'static str),
    #[error(
        "it says that its values are in {}, which is not the unit of --{option}",
        excerpt(stated)
    )]
    OtherUnit {
        stated: String,
        option: &'static str,
    },
    #[error("it says that its values are in {}, unlike {other}", excerpt(stated))]
    MixedUnits { stated: String, other: Source },
    #[error(
        "--burnt {0} is also nodata, so those cells cannot be told from ground that is not reached"
    )]
    BurntIsNodata(f64),
    #[error(
        "its name looks like a date, a clock time or a fraction, and not a plain number; give the times with --slice-times"
    )]
    DoubtfulTime,
    #[error("it does not say what unit its times are in; give --time-unit s, min or h")]
    NoTimeUnit,
    #[error(
        "its times are in units of {0} s, which is not the unit of --time-unit; leave that out"
    )]
    OtherTimeUnit(f64),
    #[error("its file gives it no time that can be read; give the times with --slice-times")]
    UnstampedSlice,
    #[error("its file gives it the same time as {0}; leave one out, or give --slice-times")]
    SameStamp(Source),
    #[error("it holds no outlines; --perimeters takes polygons or closed lines")]
    NoOutlines,
    #[error("this is neither a polygon nor a closed line, so it has no inside")]
    NotAnOutline,
    #[error("{} is not a number, nor a date with its year first and any zone in numbers, such as 2024-08-14 13:05 or 2024-08-14T13:05:00-07:00", excerpt(.0))]
    NotATime(String),
    #[error("--slice-times has {times} times, but there are {slices} slices")]
    SliceCount { times: usize, slices: usize },
    #[error("its name has no number to give its time; give the times with --slice-times")]
    UntimedSlice,
    #[error(
        "the unit in its name is not that of --time-unit; change that, or give the times with --slice-times"
    )]
    OtherUnitInName,
    #[error(
        "{one} and {other} are both timed {time}, the last number in their names; give the times with --slice-times"
    )]
    SameTime {
        one: String,
        other: String,
        time: f64,
    },
    #[error("its grid is not that of {0}")]
    OtherGrid(Source),
    #[error(
        "the map has fire (F); say how fast it spreads with --spread and --spread-unit, or take it off the map"
    )]
    FireWithoutSpread,
    #[error("--spread needs somewhere to start from: give --ignite")]
    NoIgnition,
    #[error("it has no ignition on the map")]
    IgnitionsOffMap,
    #[error(
        "{0}, but a rate cannot be negative or infinite. If it means \"no spread\", declare it with --nodata"
    )]
    BadRate(Sample),
    #[error("the hazard cannot spread: no rate on the map is above zero")]
    NoRate,

    #[error(transparent)]
    Network(#[from] network::Error),
    #[error("this is a raster, but --roads takes lines or OpenStreetMap; give it as --walkable")]
    RasterForRoads,
    #[error("it has no road on the map{}", if *.0 > 0 { format!(" for this way of travel, only {}", headstart_core::words::count(.0, "other")) } else { String::new() })]
    NoRoads(usize),
    #[error(
        "it is in longitude and latitude, but the map states no coordinate system; give the map's with --crs"
    )]
    OsmOnPlainMap,
    #[error("its oneway is {}; expected yes, -1 or no", excerpt(.0))]
    BadOneway(String),
    #[error(
        "it has no driving speed; give --speed, --speed-attribute, or an attribute highway or maxspeed"
    )]
    NoDrivingSpeed,
    #[error("--capacity-attribute needs a file of lines in --roads; OpenStreetMap has no such tag")]
    NoFeaturesForCapacities,
    #[error("{} is not a possible capacity for a road; leave it blank for the default, or close the road with --closed", excerpt(.0))]
    BadCapacity(String),
    #[error(
        "the refuge's capacity is blank; give one, or put refuges with no limit in a file without that column"
    )]
    BlankRefugeCapacity,
    #[error("--queues takes {} cars or walkers at most, and there are {}", number(*most, 0), number(*units, 0))]
    TooManyUnits { units: f64, most: f64 },

    #[error("say where routes end: give --exits edge, unreached, X,Y or a file, or --refuges")]
    ExitsNotGiven,
    #[error("--exits unreached needs a hazard: give --arrival, --slices or --ignite")]
    UnreachedWithoutHazard,
    #[error("{0} is wider than the map, and than {1} of its cells")]
    WideSetback(&'static str, usize),
    #[error("there is no walkable exit on {ground}{}{}", if unusable.is_empty() { "" } else { ": " }, exits(unusable))]
    NoExit {
        ground: Source,
        unusable: Vec<(String, ExitFault)>,
    },

    #[error("it has both {one} and {other}; choose one with --{option}")]
    TwoColumns {
        one: String,
        other: String,
        option: &'static str,
    },
    #[error(
        "{0}, but a head count cannot be negative or infinite; if that means nodata, the file must say so"
    )]
    BadCount(Sample),
    #[error("its unit is {}, but it must hold the heads in each cell; multiply it by a cell's area", excerpt(.0))]
    Density(String),
    #[error(
        "over {0} of its cells on the map hold people; make larger ones with: gdalwarp -r sum -ot Float64 -tap -tr WIDTH HEIGHT FILE larger.tif"
    )]
    TooManyAreas(usize),
    #[error("its head counts add up to over 4 billion")]
    TooManyHeads,
    #[error("the column {} seems to hold a time for each distance; convert it to a speed", excerpt(.0))]
    Pace(String),
    #[error("{} is negative", excerpt(.0))]
    NegativeDelay(String),
    #[error("{} is not a number with one unit of time; write it like 90s, 10min or 1.5h", excerpt(.0))]
    BadDelay(String),
    #[error("{} has no unit; write it like 90s or 10min, or put one unit in the column's name, as in delay_s or delay_min", excerpt(.0))]
    DelayWithoutUnit(String),
    #[error("{} is not a possible speed; leave it blank for the default", excerpt(.0))]
    BadOwnSpeed(String),
}

/// Why an exit cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExitFault {
    #[error("no cell on the map's border is walkable")]
    NoEdge,
    #[error("no open road leaves the hazard's layer")]
    NoRoadAtEdge,
    #[error(
        "all walkable ground is reached, unknown or within --setback; if some value means \"not reached\", declare it with --nodata, and if nodata does, add --nodata-means never"
    )]
    NothingUnreached,
    #[error("none of its cells is walkable")]
    NotWalkable,
    #[error("it is empty")]
    Empty,
    #[error("it has no coordinates")]
    NoPlace,
    #[error("off the map, which runs from {0}")]
    OffMap(Bounds),
    #[error("off the map, and the hazard also leaves the map; move it onto the map")]
    BeyondWithHazard,
    #[error("{} m from walkable ground, which is more than --snap", number(*.0, 2))]
    TooFar(f64),
    #[error("a wall, a closure, a gap narrower than --body or unknown ground is in the way")]
    Barred,
    #[error("on ground that the hazard does not cover")]
    Unknown,
    #[error("the way to it has no elevation")]
    NoElevation,
    #[error("the hazard is there from the start")]
    Taken,
    #[error("it is closed")]
    Closed,
    #[error("{0}; see {1}, {2}")]
    At(Box<ExitFault>, Source, String),
}

impl Error {
    pub fn at(self, place: impl ToString) -> Self {
        Self::In {
            place: place.to_string(),
            cause: Box::new(self),
        }
    }

    /// The error without the places that it is in.
    pub fn root(&self) -> &Self {
        match self {
            Self::In { cause, .. } => cause.root(),
            _ => self,
        }
    }

    /// The operating system's error, if that is the cause.
    pub fn io(&self) -> Option<&io::Error> {
        match self.root() {
            Self::Read(error) => error.io(),
            Self::Value(cause) | Self::Write { cause, .. } => cause.downcast_ref(),
            _ => None,
        }
    }
}

/// Puts the place, such as a layer's name, before an error.
pub fn within<T>(place: impl ToString, result: Result<T, impl Into<Error>>) -> Result<T> {
    result.map_err(|error| error.into().at(place))
}

/// Fails with the error unless the condition holds.
pub fn require(holds: bool, otherwise: Error) -> Result<()> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Exits by name, each with its fault.
pub fn exits(unusable: &[(String, ExitFault)]) -> String {
    let each = unusable.iter().map(|(name, why)| format!("{name} ({why})"));
    some_of(&Vec::from_iter(each))
}

/// A number as one would type it: `-9999`, `-3.4e38`.
struct Typed(f32);

impl std::fmt::Debug for Typed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.abs() < 1e15 {
            true => write!(f, "{}", self.0),
            false => write!(f, "{:e}", self.0),
        }
    }
}

fn why_apart(own: Bounds, map: Bounds) -> &'static str {
    let swapped = Bounds {
        min: own.min.swapped(),
        max: own.max.swapped(),
    };
    if swapped.meets(map) && !own.meets(map) {
        "Are x and y swapped?"
    } else if own.could_be_degrees() && !map.could_be_degrees() {
        "If these are degrees, name the columns lon and lat, or give the file a .prj."
    } else {
        "Are they in the same coordinate system?"
    }
}
