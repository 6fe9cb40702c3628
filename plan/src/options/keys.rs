//! Every option of a study. A row here is a flag, a key of a study file and a Python keyword.

/// An option. Its name has hyphens, as the flag does.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    /// What its value looks like, as help shows it.
    pub form: &'static str,
    pub help: &'static str,
    pub arity: Arity,
    pub default: Option<&'static str>,
    /// The only values that it takes, if they are few.
    pub choices: &'static [&'static str],
    /// It means nothing without one of these.
    pub(super) needs: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arity {
    Switch,
    One,
    /// The flag may be given again.
    Repeated,
    /// Several files after one flag, or a pattern such as `depth/*.asc`.
    Files,
    /// Several values, separated by commas.
    Commas,
}

/// The options, under their headings.
#[rustfmt::skip]
pub const SECTIONS: &[(&str, &[Key])] = &[
    ("Ground", &[
        key("walkable", "FILE", "Where people can walk: a raster's non-zero cells, a floor plan, or lines and polygons (which may be in several files)").takes(Arity::Repeated),
        key("speed", "M/S|FILE", "The walking speed on the flat, such as 1.2 or 4km/h, or a file of speeds. With --by car, the speed of roads that state none, and there is no default").or("1.1"),
        key("speed-attribute", "NAME", "The attribute that gives each line or polygon its speed, in m/s unless it has a unit"),
        key("dem", "FILE", "Elevations, so that slopes slow people down"),
        key("dem-unit", "UNIT", "The unit of --dem's heights [default: the file's own, or else m]").among(&["m", "ft"]).needs(&["dem"]),
        key("moves", "4|8|16", "How many neighbouring cells one can move to").or("16"),
        key("cell-size", "M", "The size of an image's pixels, or of the cells that lines and polygons are drawn on [default: fine enough to keep them apart]"),
        key("crs", "CRS", "The coordinate system of files that state none: EPSG:32613, a .prj file, or `local`"),
        key("closed", "FILE", "Ground to remove, such as a bridge that is down (repeatable)").takes(Arity::Repeated),
        key("open", "FILE", "Doors that are drawn shut, to clear for people and hazard alike (repeatable)").takes(Arity::Repeated),
        key("body", "M", "Keep people out of gaps narrower than this"),
    ]),
    ("Roads", &[
        key("roads", "FILE", "OpenStreetMap, or lines, to use as a network in place of --walkable (repeatable)").takes(Arity::Repeated),
        key("by", "WAY", "How people travel on the roads").among(&["foot", "car"]).or("foot").needs(&["roads"]),
        key("join", "M", "Join each line's ends to the lines within this distance").or("0").needs(&["roads"]),
        key("bridges", "RULE", "Whether a bridge is lost to the hazard under it, or only to that at its ends").among(&["fall", "stand"]).or("fall").needs(&["roads"]),
        key("capacity-attribute", "NAME", "The attribute that gives the cars, or walkers, that a line passes in an hour each way [default: from its lanes and class, or its width]").needs(&["roads"]),
    ]),
    ("Hazard", &[
        key("arrival", "FILE", "When the hazard reaches each cell; with several runs, the earliest counts").takes(Arity::Files),
        key("slices", "FILE", "Depth or intensity at several times: a file with a time axis, or files that are each timed by the last number in their names").takes(Arity::Files),
        key("slice-times", "A,B,...|FIRST:STEP", "The times of --slices, in the natural order of their names, where those are not plain numbers").takes(Arity::Commas).needs(&["slices"]),
        key("threshold", "X", "The depth or intensity at which a cell becomes unsafe").needs(&["slices"]),
        key("perimeters", "FILE", "Outlines of the hazard at several times, as polygons or closed lines").needs(&["time-attribute"]),
        key("time-attribute", "NAME", "The attribute that gives each outline its time, as a number or a date").needs(&["perimeters"]),
        key("time-unit", "UNIT", "The unit of --arrival's values, or of the times of --slices or --perimeters, where the files state none").among(&["s", "min", "h"]).needs(&["arrival", "slices", "perimeters"]),
        key("ignite", "X,Y|FILE", "Where the hazard starts, at time 0 (repeatable)").takes(Arity::Repeated).needs(&["spread"]),
        key("spread", "RATE|FILE", "How fast the hazard spreads, or a raster of rates"),
        key("spread-unit", "UNIT", "The unit of --spread").among(&["m/s", "m/min", "ft/min", "ch/h"]).needs(&["spread"]),
        key("indoors", "", "Ground that cannot be walked stops the hazard too").takes(Arity::Switch).needs(&["spread"]),
        key("nodata", "X", "A further value in the hazard's rasters that means nodata (repeatable)").takes(Arity::Repeated).needs(&["arrival", "slices", "spread"]),
        key("nodata-means", "MEANING", "What nodata in the hazard's rasters is: never reached, or unknown [default: unknown for --slices, and else never]").among(&["never", "unknown"]).needs(&["arrival", "slices", "spread"]),
        key("burnt", "X", "A value in --arrival that means \"reached before time 0\"").needs(&["arrival"]),
        key("standoff", "M", "A place becomes unsafe once the hazard is within this distance").or("0").needs(&["arrival", "slices", "perimeters", "spread"]),
        key("horizon", "DURATION", "Trust the hazard only this far: every cell counts as reached by then"),
        key("margin", "DURATION", "A safety margin, which is taken off every arrival time").or("0s"),
        key("unknown", "RULE", "What to do with ground that the hazard's rasters do not cover").among(&["block", "walk"]).or("block"),
    ]),
    ("Exits", &[
        key("exits", "edge|unreached|X,Y|FILE", "Where routes end: the map's edge, ground that is never reached, or places (repeatable)").takes(Arity::Repeated),
        key("setback", "M", "How far an `unreached` exit must be from the hazard").or("0"),
        key("refuges", "X,Y|FILE", "Exits that stay safe once one is there, such as a tower (repeatable)").takes(Arity::Repeated),
    ]),
    ("People", &[
        key("people", "FILE", "Where people are: CSV, .xlsx, GeoJSON, GeoPackage, a shapefile, or a raster of head counts"),
        key("areas", "RULE", "Where the people of a polygon or a raster's cell are: at its middle, or spread over the ground in it [default: middle for polygons, spread for a raster]").among(&["middle", "spread"]).needs(&["people"]),
        key("from", "X,Y", "Where one person is (repeatable)").takes(Arity::Repeated),
        key("x-column", "NAME", "The column of x or longitude").needs(&["y-column"]),
        key("y-column", "NAME", "The column of y or latitude").needs(&["x-column"]),
        key("encoding", "NAME", "The encoding of tables and shapefiles that state none, such as windows-1250 or shift_jis [default: detected]"),
        key("count-column", "NAME", "The column of head counts [default: people, count, population and the like]").needs(&["people"]),
        key("delay-column", "NAME", "The column of people's own delays [default: delay, delay_s or delay_min]").needs(&["people"]),
        key("speed-column", "NAME", "The column of people's own speeds [default: speed, speed_kmh and the like]").needs(&["people"]),
        key("snap", "M", "How far a person or an exit may be from walkable ground [default: two cells, plus --body; 50 on --roads]"),
        key("delay", "DURATION", "When people set out, such as 90s or 10min").or("0s"),
        key("speeds", "A,B,...", "Find the slowest of these speeds that escapes, such as 0.8,1.1,5km/h").takes(Arity::Commas),
        key("routes", "N|all", "How many routes to write, the most urgent first").or("1000"),
        key("response", "FILE|rayleigh:LEAST,SCALE", "How long after their delay people leave: a table of time and the share who have left, or a formula such as rayleigh:10min,4min"),
    ]),
    ("Queues", &[
        key("queues", "MODE", "Put everyone on the roads at once: each by their own best route, or by the plan that saves the most").among(&["unmanaged", "managed"]).needs(&["roads"]),
        key("per-car", "N", "The most people of one row who share a car").or("2").needs(&["roads"]),
        key("seed", "N", "The seed of the departures that are drawn from --response").or("0").needs(&["queues"]),
    ]),
    ("What to do about it", &[
        key("find-refuges", "N", "Choose the sites, one after another, where refuges save the most"),
        key("sites", "FILE", "The places to choose among [default: all]").needs(&["find-refuges"]),
        key("rank-closures", "N", "List the stretches of road whose loss would strand the most").needs(&["roads"]),
        key("trigger", "", "Find the latest time to give the order, and where the hazard is then").takes(Arity::Switch).needs(&["arrival", "slices", "perimeters", "spread"]),
        key("order-share", "SHARE", "Of those who can get out, the share that an order must get out, such as 0.95").or("1").needs(&["trigger", "zones"]),
        key("zones", "FILE", "Polygons to total the results for, each with its own time to order"),
    ]),
    ("Results", &[
        key("out", "DIR", "The folder for the results, which is created if needed"),
        key("title", "TEXT", "The report's title"),
        key("start", "HH:MM", "The time of day at time 0, for the report to give clock times"),
        key("threads", "N", "How many threads to use; the results are the same for any number [default: one for each core]"),
    ]),
];

const fn key(name: &'static str, form: &'static str, help: &'static str) -> Key {
    Key {
        name,
        form,
        help,
        arity: Arity::One,
        default: None,
        choices: &[],
        needs: &[],
    }
}

impl Key {
    const fn takes(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    const fn or(self, default: &'static str) -> Self {
        Self {
            default: Some(default),
            ..self
        }
    }

    const fn among(self, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self }
    }

    const fn needs(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        SECTIONS.iter().flat_map(|(_, keys)| *keys)
    }

    /// Underscores stand for hyphens, and one may end a word that Python reserves: `from_`.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim_end_matches('_').replace('_', "-");
        Self::all().find(|key| key.name == name)
    }

    pub fn is_duration(&self) -> bool {
        self.form == "DURATION"
    }

    pub fn takes_points(&self) -> bool {
        self.form.contains("X,Y")
    }

    pub fn takes_files(&self) -> bool {
        self.form.contains("FILE")
    }

    /// Its name in `summary.json`, which ends in its unit.
    pub(super) fn recorded_name(&self) -> String {
        let unit = match self.form {
            "M" => "_m",
            "DURATION" => "_s",
            _ => "",
        };
        self.name.replace('-', "_") + unit
    }
}
