//! Results that follow the rules, but may not be what the analyst meant.

mod rows;

use headstart_core::words::{count, duration, heads, number, some_of};
use headstart_geo::gaps::GapKind;
use headstart_geo::raster::Sample;
use headstart_geo::text::excerpt;
use headstart_geo::{Point, Source};

pub use rows::RowFault;

use crate::error::{ExitFault, exits};
use crate::hazard::Unknown;
use crate::roads::profile::By;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Warning {
    #[error("{0}: {1}")]
    Reader(Source, String),
    #[error("--{0} replaces the study file's own list, and does not add to it")]
    ListReplaced(&'static str),
    #[error("{base} states no coordinate system, so it is taken to be in {crs}, like {like}")]
    BorrowedCrs {
        base: Source,
        crs: String,
        like: Source,
    },
    #[error("{0} is not in true metres, so the map is drawn in {1}, and any X,Y is read in that")]
    DrawnInUtm(Source, String),
    #[error(
        "{0} is in {1}, but the map has no coordinate system, so its coordinates are taken as they are"
    )]
    CrsIgnored(Source, String),
    #[error("{0} misstates lengths here by up to {percent:.1}%, and so the times of people and of a spreading hazard", percent = .1 * 100.0)]
    Distortion(String, f64),
    #[error(
        "programs compute {0} in two ways that are kilometres apart, so layers may be that far off; convert them to another system with the program that made them"
    )]
    DisputedCrs(String),
    #[error("the map cannot be placed on the Earth from {0}, so its lengths are taken as true")]
    NotOnEarth(String),
    #[error("routes.geojson is in the map's own coordinates, since {0} cannot be converted")]
    RoutesNotInDegrees(String),
    #[error(
        "the shift from the datum of {0} to WGS 84 is not known, so routes.geojson may be a few hundred metres off; try giving the system's EPSG code with --crs"
    )]
    RoutesUnshifted(String),
    #[error(
        "{0} and the map have the same projection and ellipsoid, but only one of them names a datum, so that is taken for both"
    )]
    DatumShared(Source),
    #[error(
        "the shift between the datums of {own} and {map} {}",
        error.map_or("is of unknown accuracy here".into(), |it| format!("may be off by {it:.0} m"))
    )]
    RoughShift {
        own: String,
        map: String,
        error: Option<f64>,
    },

    #[error(
        "{0}: {1}, which is not zero and so is walked; if it means nodata, the file must say so"
    )]
    NegativeGround(Source, Sample),
    #[error("{0} does not cover the whole map; the rest cannot be walked")]
    PartialSpeeds(Source),
    #[error("--walkable or --speed has no data for {}, which cannot be walked; people there are moved to the nearest ground that can, which may be safer{}", count(.0, "cell"), if *.1 { ", and --indoors takes them for walls that stop the hazard" } else { "" })]
    GroundGaps(usize, bool),
    #[error(
        "{0} has an attribute of speeds, {1}, which is used only if --speed-attribute names it"
    )]
    UnusedSpeedAttribute(Source, String),
    #[error("{0}: the column {1} may close {rows}, but is not understood, and closes nothing there: {list}. Remove what cannot be used, or put it in --closed", rows = count(.2.len(), "row"), list = some_of(.2))]
    UnusedStatus(Source, String, Vec<String>),
    #[error("own speeds are taken for speeds on the fastest {}. If any of that is faster, people are slower everywhere than they seem", match .1 {
        By::Foot => format!("ground that has data, at {} m/s, but some ground has none", number(*.0, 2)),
        By::Car => format!("road that was read, at {} km/h, but what lies far from the hazard's layer was not", number(.0 * 3.6, 0)),
    })]
    FastestGroundMissing(f64, By),
    #[error("{what} is read in m/s, and {} m/s is faster than most people run; {remedy}", number(*fastest, 2))]
    FastWalker {
        what: String,
        fastest: f64,
        remedy: &'static str,
    },
    #[error("{what} is read in m/s, and {} m/s is {} km/h; {remedy}", number(*fastest, 2), number(fastest * 3.6, 0))]
    FastDriver {
        what: String,
        fastest: f64,
        remedy: &'static str,
    },
    #[error("{0} gives a walker's speed for {rows}, and by car that is their speed on the fastest road; --speed-column none leaves it out", rows = count(.1, "row"))]
    SlowDrivers(String, usize),
    #[error("{0}: people are on foot, but {speed} km/h is faster than they can run; if they drive, use --roads with --by car", speed = number(.1 * 3.6, 0))]
    WalksAtRoadSpeed(String, f64),
    #[error("{0}: a speed of {speed} m/s is faster than any traffic; is it nodata, or in another unit?", speed = number(*.1, 2))]
    ImpossibleSpeed(String, f64),
    #[error("{0} has no attribute {1}, so all of it has its usual speed")]
    MissingSpeedAttribute(Source, String),
    #[error("{0} says that its values are in {unit}, which is not a suitable unit for this layer, and is not applied", unit = excerpt(.1))]
    UnitIgnored(Source, String),
    #[error("{0}: the name {name} suggests another unit than the one that it is read in. If the name is right, the results are too hopeful", name = excerpt(.1))]
    UnitInName(Source, String),
    #[error("{0}: the name {name} suggests thousands, a share or a density, but its values are read as heads", name = excerpt(.1))]
    NotHeads(Source, String),
    #[error("{0}: the name {name} suggests a unit, but coordinates are read in the map's own, of {unit} m, and so may be misplaced", name = excerpt(.1), unit = number(*.2, 4))]
    CoordinateUnit(Source, String, f64),
    #[error("{0} is read in {2}, but its column {name} may name another system, so its rows may be misplaced; give it as CSV with a .prj beside it, or as a GeoPackage", name = excerpt(.1))]
    NamedSystem(Source, String, String),
    #[error("{0} lists two-way streets once each way, but has one row alone for {lines}, which cars take both ways: {list}. To stop one direction, set oneway on the other", lines = count(.1.len(), "street"), list = some_of(.1))]
    LoneDirections(Source, Vec<String>),
    #[error("{0}: {rows} without coordinates, and so with no effect: {list}", rows = count(.1.len(), "row"), list = some_of(.1))]
    Shapeless(Source, Vec<String>),
    #[error("{} at {}, as at {at}. {}", joined(*kind), count(places, "place"), remedy(*kind))]
    Joined {
        kind: GapKind,
        places: usize,
        at: Point,
    },
    #[error(
        "{0}: the cells are so large that a door also opens a wall that it does not touch, as at {1}; use a smaller --cell-size"
    )]
    DoorOpensMore(Source, Point),
    #[error("cells of {} m may hide gaps that are narrower than --body; use a --cell-size of at most half of it", number(*.0, 2))]
    CellsWiderThanBody(f64),
    #[error("there are too many lines and polygons to check that the cells keep them apart")]
    GapsNotChecked,
    #[error(
        "walkable cells touch only at a corner at {}, as at {at}, and nobody can pass there. Draw roads with every cell that they touch (gdal_rasterize -at), or give the lines themselves",
        count(places, "place")
    )]
    CornersOnly { places: usize, at: Point },
    #[error("the cells are so coarse that times may be off by {}{}; a smaller --cell-size reduces the error", duration(*error), if *marginal > 0.0 { format!(", which makes the escape of {} marginal", heads(*marginal)) } else { String::new() })]
    CoarseGrid { error: f64, marginal: f64 },
    #[error(
        "{0}: its heights are read as metres, although its coordinates or the map's are not; say which with --dem-unit"
    )]
    HeightsInMetres(Source),
    #[error(
        "{0}: its name suggests depths, but its values are read as heights; if they count downwards, set its attribute positive to down"
    )]
    DepthsAsHeights(Source),
    #[error(
        "{0} has steep steps, as at {1}, that are narrower than the map's cells and may be missed; give a smaller --cell-size, or put them in --closed"
    )]
    MissedSteps(Source, Point),
    #[error(
        "{0} has ridges, ditches or steps one cell wide, as at {1}, and diagonal and knight's moves smooth them or step over them. Use finer cells or --moves 4, or put them in --closed"
    )]
    SkippedRidge(Source, Point),
    #[error(
        "{0}: a line climbs steeply across the grid, as at {1}, and the steps of its cells act as switchbacks, so the climb may be far too quick. Draw steep paths as polygons over two cells wide, or as slow lines with no --dem"
    )]
    Switchbacks(Source, Point),
    #[error(
        "{0} looks like a drawing, but every cell that is not 0 is walked, even grey walls; save a floor plan as PNG"
    )]
    GreyWalls(Source),
    #[error(
        "{0}: its band and its coordinate system state different units, and the heights are read in the band's. If gdalwarp converted them and left that as it was, mend it with gdal_edit.py -units; if not, confirm it with --dem-unit"
    )]
    TwoHeightUnits(Source),
    #[error(
        "in much of its area the hazard is gone again by the next slice, so it may pass elsewhere between two slices, unseen; give closer slices, the greatest value since the slice before, or --arrival"
    )]
    FleetingHazard,
    #[error(
        "walls keep the hazard from an ignition to a small part of the floor; if those are drawn furniture or doors, move --ignite or give --open"
    )]
    ShutIn,
    #[error(
        "walls or rates of 0 keep the hazard out of the floor with a corner at {0}. If its doors are drawn shut, clear them with --open, over the arc and right through the wall"
    )]
    SparedRoom(Point),
    #[error("{0} has no elevation under {rows} of people who are off the walkable ground, so their walk to it is taken to be flat", rows = count(.1, "row"))]
    PeopleWithoutHeight(Source, usize),
    #[error(
        "{0} is resampled to the map's cells, which may shut its narrowest doors; with --indoors, the rooms beyond would then seem safe. Give the ground's rasters one grid"
    )]
    ResampledIndoors(Source),
    #[error("{0}: its transparent pixels are walked; if they are nodata, give it as a GeoTIFF")]
    TransparentGround(Source),
    #[error("{0} is an image, so it marks its {pixels} that are light or transparent, and not the dark ones, which include pure red, green and blue; if that is not what it means, give it as a GeoTIFF", pixels = count(.1, "pixel"))]
    ImageMask(Source, usize),
    #[error(
        "{0} does not have north up, but the map has no coordinates, so its first row is put at the top; it may be mirrored or turned"
    )]
    OverlaidAskew(Source),
    #[error(
        "{0} has no coordinates, so it is laid on the map cell for cell, with its first row at the top; if a conversion lost them, it may be upside down"
    )]
    Unplaced(Source),
    #[error(
        "{0}: its greatest y is put at the top of the image. If its y counts the image's rows, it is upside down; save it without coordinates"
    )]
    OverlaidUpwards(Source),
    #[error(
        "no layer states a coordinate system, so the map is taken to be in true metres; in feet or Web Mercator, a spreading hazard would be far too late. Give --crs, or --crs local for metres"
    )]
    UnstatedUnit,
    #[error(
        "{0} has cells of 1 m from 0,0, as a raster gets if it is saved with no place. If its cells are larger, every walk is too short; if not, confirm it with --crs local"
    )]
    CountedCells(Source),
    #[error(
        "{0} says that it is in {1}, but its numbers look like degrees. If they are, every walk is far too short; correct its system with gdal_edit.py -a_srs"
    )]
    MislabelledDegrees(Source, String),
    #[error("{0} says that its cells are {own} m wide, but it is laid on the map's cells of {map} m; if it is right, give --cell-size", own = number(*.1, 3), map = number(*.2, 3))]
    OverlaidSmaller(Source, f64, f64),
    #[error(
        "{0}: the times start long after time 0, from which delays count, or have a long gap. If they are times of day, or a date is wrong, the deadlines are far too late"
    )]
    LateSeries(Source),
    #[error("{0} has shapes of its own, so --x-column and --y-column are not used for it")]
    IdleCoordinateColumns(Source),
    #[error(
        "{0}: people start at {1}, which may be where they go; --x-column and --y-column confirm or correct it"
    )]
    OtherPlace(Source, String),
    #[error("the cells cut the corners of lines or polygons past a closure or the hazard at {}, as at {}, so people may get by where they cannot; use a smaller --cell-size, or --roads for lines", count(.0, "place"), .1)]
    CutCorners(usize, Point),
    #[error(
        "{0} has points, and each makes its cell walkable, which may join ground that is apart"
    )]
    GroundPoints(Source),
    #[error(
        "{0} has several values but no 0 or nodata, so all of it is walked; a drawing with dark walls must be a PNG"
    )]
    AllWalkable(Source),
    #[error("{0} has several values but no 0 or nodata, so it marks every one of its cells")]
    AllMarked(Source),
    #[error(
        "{0}: {1}, which does not count as 0; if it was 0 before the file was packed, round it"
    )]
    NearlyZero(Source, Sample),
    #[error(
        "{0} states no coordinate system, so it is taken to be in the map's, {1}; confirm that with --crs"
    )]
    UnstatedCrs(String, String),
    #[error("{0} has no elevation for {cells}, which cannot be walked", cells = count(.1, "walkable cell"))]
    NoElevation(Source, usize),
    #[error("{0} has no effect as a door, since all of it is walkable already")]
    OpensNothing(Source),
    #[error(
        "a door of --open, as at {0}, does not join the floors on both sides of its wall, so it may stay shut to people and to the hazard; draw it right through the wall"
    )]
    DoorStopsShort(Point),
    #[error(
        "--open leads into a narrow strip at {0}, which may be the hollow of a wall, and people can walk along it; give --body 0.5"
    )]
    OpenedHollow(Point),
    #[error(
        "{0} touches no walkable ground, so it closes none of it; in an image, only light pixels close"
    )]
    ClosesNothing(Source),
    #[error("{0}: these closures, or parts of them, touch no walkable ground, so they have no effect: {list}", list = some_of(.1))]
    IdleClosures(Source, Vec<String>),
    #[error(
        "{} sealed off from every exit; the largest is {} m², {:.0}% of the walkable ground, with a corner at {corner}. {}",
        count(regions, "large region"), number(*area, 1), 100.0 * share,
        if *has_walls { "If its doors are drawn shut, clear them with --open" } else { "Look for a gap in the ground, or a missing exit" }
    )]
    Sealed {
        regions: usize,
        area: f64,
        share: f64,
        corner: Point,
        has_walls: bool,
    },

    #[error(
        "nodata in --{0} is taken to mean that the hazard never comes there. Confirm that with --nodata-means never; if it also marks ground outside the model, use --nodata-means unknown"
    )]
    NodataIsNever(&'static str),
    #[error("{0}: its nodata value is that of --burnt, so all its nodata counts as burnt")]
    NodataIsBurnt(Source),
    #[error(
        "{0}: no cell holds the value of --burnt. If the file masks or has rescaled it, burnt ground may count as never reached"
    )]
    NothingBurnt(Source),
    #[error(
        "--nodata {0} matches no cell of a raster that has {1}, which is read as a value; if packing or rounding has changed it, give that instead"
    )]
    MissedNodata(f64, f32),
    #[error("the slices have no data for {}. If nodata means dry, add --nodata-means never", slice_gaps(*unknown, *lapsed))]
    SliceGaps { unknown: usize, lapsed: usize },
    #[error("{0} says that its values are in {unit}, so --threshold is read in that unit too; to use another, write it, as in 0.3m", unit = excerpt(.1))]
    ThresholdUnit(Source, String),
    #[error("the hazard crosses {} of unknown ground at its fastest rate", count(.0, "cell"))]
    SpreadOverUnknown(usize),
    #[error("some ground lies in slow fuel, as at {0}, where the hazard may reach the edge of a cell up to {lag} before its centre, and deadlines may be late by as much; a smaller --cell-size reduces that", lag = duration(*.1))]
    SlowFuel(Point, f64),
    #[error("the hazard cannot spread from {}, as from {}: there is no fuel or floor around", count(.0, "ignition"), .1)]
    InertIgnitions(usize, Point),
    #[error("rates of 0 keep the hazard from {}, as at {}, even where it is right beside them; if people cannot pass so near it, give --standoff", count(.0, "walkable cell"), .1)]
    BareGround(usize, Point),
    #[error("--setback cannot be kept from a hazard beyond its layer, and {} are that near its edge", count(.0, "unreached exit cell"))]
    SetbackFromEdge(usize),
    #[error("--standoff cannot be kept from a hazard beyond its layer, and {} of the ground are that near its edge", count(.0, "cell"))]
    StandoffFromEdge(usize),
    #[error("the hazard is not known beyond the map, where the last steps to {} are: {}", count(.0.len(), "exit"), some_of(.0))]
    ExitsOffMap(Vec<String>),
    #[error("{0}: {what} not only lines, and only lines are roads: {list}", what = if .1.len() == 1 { "this feature is" } else { "these features are" }, list = some_of(.1))]
    NotLines(Source, Vec<String>),
    #[error("{0} lacks nodes of {ways}, which are cut there: {list}", ways = count(.1.len(), "way"), list = some_of(.1))]
    BrokenWays(Source, Vec<String>),
    #[error(
        "{0}: no node has tags other than a highway's, so gates and other barriers may be missing; from Overpass, ask for the nodes with \"out body\" and not \"out skel\""
    )]
    BareNodes(Source),
    #[error(
        "{0} seems to come from OpenStreetMap, but lines do not hold its gates and other barriers; give the .osm or .pbf file to have those"
    )]
    ExportedOsm(Source),
    #[error("{0}: {lines} with no known class of road, and open to all: {list}", lines = count(.1.len(), "line"), list = some_of(.1))]
    Classless(Source, Vec<String>),
    #[error(
        "{0}: {1} is not read, so cars may go the wrong way; if it gives directions, copy it to oneway as yes, -1 or no"
    )]
    UnusedDirections(Source, String),
    #[error("these tags may close a road, but are not understood, and close nothing: {}. To close one, set access to no, or give --closed", some_of(&Vec::from_iter(.0.iter().map(|it| excerpt(it)))))]
    OddAccess(Vec<String>),
    #[error("{0} has no attribute oneway, so cars go both ways on all its lines")]
    NoDirections(Source),
    #[error(
        "{0}: {1} is not read, so every line is open to all at the same speed; if it holds OpenStreetMap's classes of road, name it highway"
    )]
    UnusedClasses(Source, String),
    #[error(
        "{0}: the tags in {1} are not read, so roads may be too open or too fast; if they are the roads' own, name it other_tags"
    )]
    UnreadTags(Source, String),
    #[error("{0}: the tags of {lines} are cut short, and what closes or slows them may be lost: {list}. Give the .osm or .pbf file", lines = count(.1.len(), "line"), list = some_of(.1))]
    CutTags(Source, Vec<String>),
    #[error(
        "{0}: the name {1} is cut short, and is read as {2}; if it was another tag, roads may be too open or too fast. Use a GeoPackage"
    )]
    CutName(Source, String, &'static str),
    #[error("{0}: a bridge or a tunnel takes up {lines}: {list}. People beside it are put on other roads{water}. If such a line includes the roads to it, as OSMnx's simplified edges do, split it at the banks", lines = count(.1.len(), "long line"), water = if *.2 { ", and no water stops anyone on a bridge" } else { "" }, list = some_of(.1))]
    LongBridges(Source, Vec<String>, bool),
    #[error("a line that is closed, gated, slower, lower or one-way lies on another at {}, as at {}, and people take the better one; change the road itself, or give --closed", count(.0, "place"), .1)]
    OverlaidRoads(usize, Point),
    #[error(
        "a road runs exactly through the corner at {0}, and so may pass between two cells that the hazard has taken; give a small --standoff"
    )]
    RoadAtCorner(Point),
    #[error("queues pass {} on the roads, such as gates and stiles, at the road's full flow; where a crowd meets one, draw it as a short way with its own width or capacity", count(*.0, "barrier"))]
    GatesInQueues(usize),
    #[error(
        "{0} has a sliver under 0.2 m wide, as at {1}, which counts as a way out; if an overlay left it, buffer the polygons by -0.2 m"
    )]
    Sliver(Source, Point),
    #[error("roads on different levels share a vertex at {}, as at {}, and are taken to meet there; if one passes over the other, remove that vertex", count(.0, "place"), .1)]
    JoinedLevels(usize, Point),
    #[error(
        "{0}: the column {1} seems to keep overpasses apart, but is not read; lines that share a vertex meet there, whatever their heights"
    )]
    UnusedLevels(Source, String),
    #[error("{0}: an earlier file also has {ways}, and if the two differ, the more open one counts: {list}. Merge the files with osmium merge, and then osmium time-filter", ways = count(.1.len(), "way"), list = some_of(.1))]
    WayVersions(Source, Vec<String>),
    #[error("{0}: these closures run beside a road, which stays open wherever they do not touch it; draw them across it, or as polygons: {list}", list = some_of(.1))]
    ClosuresBeside(Source, Vec<String>),
    #[error(
        "the hazard has no raster, so --exits edge is the outermost points of the roads, which may be dead ends"
    )]
    EdgeOfRoads,
    #[error("own speeds are above that of the fastest road for {}, who go faster than the limit on every road", count(.0, "row"))]
    Speeding(usize),
    #[error("own speeds slow {}, but not the roads' capacities, so queues may be too short; to slow the traffic, give the roads a lower speed", count(.0, "row"))]
    SlowInQueues(usize),
    #[error("{0} has no highway in the area that is studied")]
    NoWays(Source),
    #[error("--speed has no effect: every road has a driving speed of its own")]
    IdleDrivingSpeed,
    #[error(
        "--speed counts only on roads whose tags give no speed, and the others are driven faster; to slow them all, give --speed-attribute"
    )]
    ExceededDrivingSpeed,
    #[error("the hazard's layer does not cover {} m of road, {}", number(.0.ceil(), 0), match .1 {
        Unknown::Block => "which nobody uses unless you add --unknown walk",
        Unknown::Walk => "where routes may be less safe than they seem",
    })]
    UnknownRoads(f64, Unknown),

    #[error("{0} has an attribute capacity, which is used only with --capacity-attribute")]
    UnusedCapacityAttribute(Source),
    #[error(
        "{0}: the column {1} is not read, so roads may pass too much; name it lanes, or width with its unit in each cell"
    )]
    UnusedWidth(Source, String),
    #[error(
        "{0} may measure in feet, but its widths are read as metres, so roads may pass too much; write the unit in each cell"
    )]
    WidthInFeet(Source),
    #[error("--capacity-attribute gives no capacity for {}, whose lanes, class or width are used instead", count(.0, "line"))]
    BlankCapacities(usize),
    #[error("a capacity of {} an hour is more than any road has; is it nodata, or for a whole day?", number(*.0, 0))]
    HugeCapacity(f64),
    #[error("no attribute gives the capacity of {}, so each is taken to be {}; see --capacity-attribute", count(.0, "line"), match .1 {
        By::Car => "one lane each way",
        By::Foot => "a narrow path",
    })]
    AssumedCapacities(usize, By),
    #[error(
        "{0} has a column capacity, which counts only for --refuges, and only with --roads and --queues; here there is room for everyone"
    )]
    IdleCapacity(Source),
    #[error(
        "{0}: the column {1} is not used, so each refuge has room for everyone; if it says how many each holds, name it capacity"
    )]
    UnusedRoom(Source, String),
    #[error("{0}: the column {1} is not used, so each refuge has all the room that capacity says")]
    OtherRoom(Source, String),
    #[error("roads are given twice at {}, as at {}, and so pass the traffic of both there", count(.0, "place"), .1)]
    DoubledRoads(usize, Point),
    #[error("roads are given twice at {}, as at {}. Where two copies differ in their vertices, or an exit or a closure cuts them, they count as two roads for --rank-closures and --areas spread; keep one", count(.0, "place"), .1)]
    UnevenCopies(usize, Point),
    #[error("{} too late in some run and so stay off the roads; in another run they may join the queues, so try the runs one by one too", if *.0 == 1.0 { "1 person is".into() } else { format!("{} are", heads(*.0)) })]
    QueuesOfRuns(f64),
    #[error("these times are for someone who is alone, but {} take {road} at {at}, which needs {} to pass them; add --queues", heads(*people), duration(*needed))]
    OverCapacity {
        road: String,
        at: Point,
        people: f64,
        needed: f64,
    },
    #[error("{0} states no unit, so its times are read as seconds, and it ends after {end}; name the column time_s or time_min", end = duration(*.1))]
    ResponseInSeconds(Source, f64),
    #[error("{0} ends at {percent}%, so the rest are taken never to leave, and do not escape", percent = number(.1 * 100.0, 4))]
    ResponseEndsShort(Source, f64),

    #[error("the hazard reaches no cell of the map")]
    HazardMissesMap,
    #[error(
        "{0} has no arrival time at all, so it counts as a run in which the hazard never comes; if the model failed, leave it out"
    )]
    BlankRun(Source),
    #[error(
        "{0} declares 0 as nodata, so any ground that is taken at time 0, such as an ignition, counts as never reached"
    )]
    ZeroIsNodata(Source),
    #[error(
        "the hazard still gains ground in the last slice, so what it has not reached may not be safe; use --setback, or a --horizon no later than that slice"
    )]
    StillSpreading,
    #[error(
        "the hazard still grows in its last outline, so ground outside that may not be safe; give a --horizon that is no later than that outline"
    )]
    LastOutline,
    #[error(
        "time 0 is taken to be that of {0}, which is {1} s after the date in its unit; if the hazard starts earlier, give --slice-times"
    )]
    LateFirstSlice(Source, f64),
    #[error(
        "time 0 is taken to be that of {0}, which is {1} s before the date in its unit; if delays count from that date, every deadline is too late by that much"
    )]
    EarlyFirstSlice(Source, f64),
    #[error(
        "--slice-times makes some slices last longer than {0} itself states; check it and --time-unit"
    )]
    StretchedSlices(Source),
    #[error(
        "{0} has no time that can be used, so all slices are timed by the numbers in their names, and not by what their files state; if those only count the steps, give --slice-times"
    )]
    TimedByNames(Source),
    #[error("the slices' numbers are taken for times, so {0} is at {time}. If they only count the steps, that is wrong; --slice-times FIRST:STEP confirms or corrects it", time = duration(*.1))]
    CountedSlices(Source, f64),
    #[error(
        "{0}: --slice-times follows the order in which the slices are named and stored, but their own names or times are in another"
    )]
    ShuffledSlices(Source),
    #[error(
        "{0} states no system, so it is taken to be in --crs, {1}, although GeoJSON is usually in WGS 84"
    )]
    NotWgs84(Source, String),
    #[error(
        "{0}: its times are read as time since the start, in --time-unit, but they look like clock times; if 1230 means 12:30, the deadlines are far too late"
    )]
    ClockTimes(Source),
    #[error("{0}: these outlines leave out a fire that the one before them shows: {list}. Ground outside an outline counts as clear at its time, so a spot fire with a time of its own makes one of the two fires too late. Give all that one survey saw the same time", list = some_of(.1))]
    PartialOutlines(Source, Vec<String>),
    #[error("{0}: {1}, far from all other values; if that is nodata, {2}")]
    LikelyNodata(Source, Sample, &'static str),
    #[error("the arrival times are in {}, so that date is taken to be time 0, from which delays count", excerpt(.0))]
    DatedArrival(String),
    #[error("{0}: ignitions that are off the map, such as {1}, are left out")]
    IgnitionOffMap(Source, Point),
    #[error(
        "{0} reaches beyond the map, but the hazard spreads only on the map, so it cannot come round from outside"
    )]
    FuelBeyondMap(Source),
    #[error("the hazard's layer does not cover {}, which nobody walks unless you add --unknown walk", count(.0, "walkable cell"))]
    UnknownBlocked(usize),
    #[error("the hazard's layer does not cover {}, where routes may be less safe than they seem", count(.0, "walkable cell"))]
    UnknownWalked(usize),

    #[error("{} cannot be used: {}", count(.0.len(), "exit"), exits(.0))]
    UnusableExits(Vec<(String, ExitFault)>),
    #[error("people must cross ground that is not walkable, in a straight line, to reach {}: {}", count(.0.len(), "exit"), walks(.0))]
    LongWalks(Vec<(String, f64)>),
    #[error("people are taken to reach {} at a door, a recess or a corner that is narrower than --body: {}. If they must pass through, draw floor behind it and put the exit there", count(.0.len(), "exit"), some_of(.0))]
    CrampedExits(Vec<String>),
    #[error(
        "the hazard reaches the edge of its layer or of the ground, so --exits edge counts people as out where they may still be in its path; --exits unreached does not"
    )]
    EdgeInHazard,
    #[error(
        "{0}: its times are dates alone, so each outline is taken to be from midnight, and times may be off by up to a day; a shapefile drops the time of day"
    )]
    DatesOnly(Source),
    #[error("{0}: only some of its dates have a time zone, and the others are taken to be in UTC")]
    MixedZones(Source),
    #[error(
        "{0} has rivers, fences or other lines of OpenStreetMap that are not roads, and all of them are walked; give it as --roads instead"
    )]
    WalkedRivers(Source),
    #[error(
        "{0} is 0 or nodata everywhere, after the hazard has come; if the model did not write it, the hazard may be earlier and go farther than it seems"
    )]
    BlankSlice(Source),
    #[error(
        "{0}: its name suggests water levels, but --threshold is meant for depths, and water that lies below the datum is missed; subtract the ground's height"
    )]
    WaterLevels(Source),
    #[error(
        "the hazard's cell_methods say `{0}`, which can show it later than it comes, or never; give each moment of each run. If ncrcat has only joined files, it added those words in error"
    )]
    AveragedHazard(String),
    #[error(
        "slices seem to be missing after {0}; a hazard that comes and goes in that time is not seen"
    )]
    MissingSlices(Source),
    #[error(
        "--slice-times follows the order of the names, in which 01FEB comes before 31JAN; check that order, or rename the files with dates such as 2020-01-31"
    )]
    UnorderedMonths,
    #[error("--setback does nothing without --exits unreached")]
    IdleSetback,
    #[error(
        "with --indoors, the unreached exits are pockets that the hazard cannot enter, such as rooms whose doors are drawn shut; see --open"
    )]
    IndoorPockets,
    #[error(
        "the unreached exits include {} inside the hazard ({}, as at {at}); --setback leaves out the small ones",
        count(pockets, "pocket"),
        count(cells, "cell")
    )]
    Pockets {
        pockets: usize,
        cells: usize,
        at: Point,
    },

    #[error(
        "{layer}: the column {column} is not used; if it holds people's own {what}s, name it with --{what}-column"
    )]
    UnusedColumn {
        layer: Source,
        column: String,
        what: &'static str,
    },
    #[error(
        "{layer}: {}; if {} holds the head count, name it with --count-column, or else give --count-column none",
        used.as_ref().map_or("each row counts as one person".into(), |used| format!("heads are counted by the column {used}")),
        if let [only] = &columns[..] { only.clone() } else { format!("one of {}", some_of(columns)) }
    )]
    UnusedCounts {
        layer: Source,
        columns: Vec<String>,
        used: Option<String>,
    },
    #[error("{0}: the column {1} holds {key}, which is not read there; give it a column of its own", key = excerpt(.2))]
    NestedColumn(Source, String, String),
    #[error("{layer}: {} {fault}: {}", count(rows.len(), "row"), some_of(rows))]
    Rows {
        layer: Source,
        fault: RowFault,
        rows: Vec<String>,
    },
    #[error(
        "{layer}: all the people of a polygon stand at its middle, which can be very wrong for {}, up to {} m across; give --areas spread to spread them over the ground in it",
        count(areas, "large one"), number(*metres, 0)
    )]
    LargeAreas {
        layer: Source,
        areas: usize,
        metres: f64,
    },
    #[error("{0}: one last row counts as off_map the {heads} beyond the map", heads = heads(*.1))]
    CountsBeyondMap(Source, f64),
    #[error(
        "{0}: the column {1} is not used; a unit goes after each number, or at the end of its column's name"
    )]
    UnitColumn(Source, String),
    #[error(
        "{0}: any cell over its valid_max or valid_range is nodata, and counts as nobody; if it was summed or rescaled, remove that attribute"
    )]
    CappedCounts(Source),
    #[error("{0} lists nobody")]
    Nobody(Source),

    #[error("{} cannot be used: {}", count(.0.len(), "site"), exits(.0))]
    UnusableSites(Vec<(String, ExitFault)>),
    #[error(
        "refuges and closures are found for each person alone, with no --queues or --response; to try one in traffic, run again with --refuges or --closed"
    )]
    AdviceAlone,
    #[error("even an order at time 0 is too late for {}, so the time to order does not save everyone", heads(*.0))]
    AlreadyLate(f64),
    #[error("the order is due before the hazard is on the map{}, so no trigger line shows when", .0.map_or(String::new(), |runs| format!(" in {}", count(runs, "run"))))]
    NoTriggerLine(Option<usize>),
    #[error("{0} has {who} in more than one zone, and each of those zones counts them", who = heads(*.1))]
    ZonesOverlap(Source, f64),
    #[error("{0} leaves {who} in no zone; the last row of zones.csv is theirs", who = heads(*.1))]
    InNoZone(Source, f64),
}

fn slice_gaps(unknown: usize, lapsed: usize) -> String {
    let gaps = [
        (unknown, "from the start"),
        (
            lapsed,
            "from some later time, and those are safe only until then",
        ),
    ];
    let gaps = gaps.into_iter().filter(|&(cells, _)| cells > 0);
    let each = gaps.map(|(cells, when)| format!("{} {when}", count(cells, "cell")));
    Vec::from_iter(each).join(", and for ")
}

fn joined(kind: GapKind) -> &'static str {
    match kind {
        GapKind::Crossing => "the cells join lines that cross without a shared vertex",
        GapKind::Winding => "the cells straighten winding lines",
        GapKind::Apart => "the cells join ground that is apart, or lose a wall,",
        GapKind::Neck => "the cells shut a narrow way that the hazard could take",
    }
}

fn remedy(kind: GapKind) -> &'static str {
    match kind {
        GapKind::Crossing => "If one passes over the other, use --roads",
        GapKind::Neck => "The rooms beyond may seem safe: use a smaller --cell-size",
        _ => "Routes may be too short: use a smaller --cell-size, or --roads for lines",
    }
}

fn walks(exits: &[(String, f64)]) -> String {
    let each = exits
        .iter()
        .map(|(name, metres)| format!("{name} ({} m)", number(*metres, 1)));
    some_of(&Vec::from_iter(each))
}
