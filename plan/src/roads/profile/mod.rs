//! Who may use a road, which way and how fast, by OpenStreetMap's tags.
//!
//! An evacuation differs from an ordinary journey: private and emergency roads are used, and
//! ferries do not run. Where a tag has several values, the most cautious counts.

use headstart_geo::units;
use headstart_geo::vector::is_blank;
use serde::{Deserialize, Serialize};

use super::capacity::PATH_WIDTH;
use super::tags::{Tags, UNBUILT};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Foot,
    Car,
}

/// Whether a class is open where no access tag says.
#[derive(Clone, Copy)]
enum Open {
    Yes,
    /// Only with a tag that names the way of travel, such as `motor_vehicle=yes`.
    IfTagged,
    Never,
}
use Open::{IfTagged, Never, Yes};

type Class = [(Open, f64); 2];

/// By `highway`: on foot, with its share of the walking speed; and by car, with its km/h.
/// A `_link` is as open as its class, at half the speed.
#[rustfmt::skip]
const CLASSES: &[(&[&str], Class)] = &[
    (&["motorway"],                                    [(IfTagged, 1.0), (Yes, 90.0)]),
    (&["trunk"],                                       [(Yes, 1.0),      (Yes, 85.0)]),
    (&["primary"],                                     [(Yes, 1.0),      (Yes, 65.0)]),
    (&["secondary"],                                   [(Yes, 1.0),      (Yes, 55.0)]),
    (&["tertiary"],                                    [(Yes, 1.0),      (Yes, 40.0)]),
    (&["unclassified", "residential", "road"],         [(Yes, 1.0),      (Yes, 25.0)]),
    (&["service", "track"],                            [(Yes, 1.0),      (Yes, 15.0)]),
    // These are shut, but people may live on them.
    (&["construction", "disused"],                     [(Yes, 1.0),      (Yes, 10.0)]),
    (&["living_street"],                               [(Yes, 1.0),      (Yes, 10.0)]),
    (&["busway"],                                      [(IfTagged, 1.0), (IfTagged, 25.0)]),
    (&["pedestrian", "footway", "path", "cycleway"],   [(Yes, 1.0),      (IfTagged, 10.0)]),
    (&["bridleway", "corridor", "platform"],           [(Yes, 1.0),      (Never, 0.0)]),
    (&["steps"],                                       [(Yes, 0.5),      (Never, 0.0)]),
    (&["proposed", "planned", "abandoned", "razed", "raceway",
       "elevator", "via_ferrata", "bus_guideway", "escape", "services", "rest_area", "no"],
                                                       [(Never, 0.0),    (Never, 0.0)]),
];

/// By `barrier`, on a node: the seconds that it costs on foot and by car, or `None` if it stops
/// them where no access tag says otherwise. Any other barrier stops everyone.
#[rustfmt::skip]
const BARRIERS: &[(&[&str], [Option<f64>; 2])] = &[
    (&["no", "entrance", "cattle_grid", "toll_booth", "border_control", "sally_port",
       "height_restrictor", "arch"],                                      [Some(0.0), Some(0.0)]),
    (&["gate", "lift_gate", "swing_gate", "sliding_gate", "bump_gate",
       "hampshire_gate"],                                                 [Some(0.0), Some(60.0)]),
    (&["bollard", "block", "kerb", "chain", "rope", "log", "planter", "jersey_barrier", "bus_trap",
       "sump_buster", "cycle_barrier", "motorcycle_barrier", "stile", "horse_stile", "turnstile",
       "full-height_turnstile", "kissing_gate", "wicket_gate"],           [Some(0.0), None]),
];

/// On foot and by car, the most specific first. The first that a road has decides.
pub const ACCESS_KEYS: [&[&str]; 2] = [
    &["foot", "access"],
    &["motorcar", "motor_vehicle", "vehicle", "access"],
];
/// These show that anyone can get past a barrier, which `private` does not.
const PUBLIC_ACCESS: [&str; 5] = ["yes", "designated", "official", "permissive", "destination"];
/// With those, the values that are known to let people out.
#[rustfmt::skip]
const OTHER_ACCESS: [&str; 21] = [
    "private", "customers", "delivery", "permit", "residents", "agricultural", "forestry", "emergency",
    "use_sidepath", "limited", "restricted", "public", "open", "y", "true", "t", "1", "1.0",
    "unknown", "nan", "null",
];
/// The bridges that are known to be above the water, as a boardwalk or a culvert is not.
const HIGH_BRIDGES: &[&str] = &[
    "yes",
    "y",
    "true",
    "t",
    "1",
    "1.0",
    "bridge",
    "viaduct",
    "aqueduct",
    "cantilever",
    "covered",
    "movable",
    "suspension",
    "trestle",
];
/// The most specific first.
const ONEWAY_KEYS: [&str; 4] = [
    "oneway:motorcar",
    "oneway:motor_vehicle",
    "oneway:vehicle",
    "oneway",
];
/// In km/h: no track is driven faster whatever the law allows, and no road at all.
const FASTEST: [f64; 2] = [30.0, 140.0];

/// In km/h: the usual limit in a zone such as `DE:urban`.
const URBAN: f64 = 50.0;

/// In km/h. A limit such as 255 or 999 is a code for nodata.
const NO_LIMIT: f64 = 250.0;

/// What a line's tags say of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Street {
    pub name: String,
    pub class: String,
    /// Whether its class is one that cars use, if it has a known class.
    pub for_cars: Option<bool>,
    /// In m/s, if its tags give one, whether or not it is shut.
    pub speed: Option<f64>,
    /// Whether it may be travelled forth, and back.
    pub directions: [bool; 2],
    /// A tag closes it. It is kept, so that those who live on it are not moved to a better road.
    pub is_shut: bool,
    /// A motorway, a bridge or a tunnel, which cannot be joined from beside it.
    pub is_fenced: bool,
    pub is_bridge: bool,
    /// Where it ends without meeting another, it is meant to.
    pub is_dead_end: bool,
    /// It is a bridge, and the hazard under it does not count.
    pub stands: bool,
    /// 0 on the ground. Lines on different levels are meant to cross without meeting.
    pub level: i32,
    /// Of both directions together.
    pub lanes: Option<f64>,
    /// In metres.
    pub width: Option<f64>,
}

impl Street {
    /// Itself, but no wider and no safer than another account of the same road.
    pub fn worse(&self, other: &Self) -> Self {
        Self {
            is_fenced: self.is_fenced || other.is_fenced,
            stands: self.stands && other.stands,
            lanes: self.lanes.into_iter().chain(other.lanes).reduce(f64::min),
            width: self.width.into_iter().chain(other.width).reduce(f64::min),
            ..self.clone()
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub by: By,
    /// In m/s.
    pub walking: f64,
    pub bridges_stand: bool,
}

impl Tags<'_> {
    /// Whether an access tag is known neither to close a road nor to leave it open.
    fn is_odd(self, key: &str) -> bool {
        let is_open =
            |word: &String| PUBLIC_ACCESS.contains(&&**word) || OTHER_ACCESS.contains(&&**word);
        !self.bans(key) && !self.words(key).iter().all(is_open)
    }

    /// An access tag that is not known, or is only advice, leaves the decision to a more general one.
    fn is_known(self, key: &str) -> bool {
        let is_missing = |word: &String| {
            ["unknown", "use_sidepath", "<na>", "<null>"].contains(&&**word) || is_blank(word)
        };
        let words = self.words(key);
        self.bans(key) || !words.is_empty() && !words.iter().any(is_missing)
    }

    /// Whether they close a way or a node to everyone.
    fn are_shut(self) -> bool {
        self.is_set("impassable")
            || self.is_set("locked")
            || ["status", "bridge", "tunnel", "ford", "barrier", "maxspeed"]
                .iter()
                .any(|key| self.says_shut(key))
            || UNBUILT.iter().any(|key| self.says(key, &["yes", "true"]))
    }

    /// Those for cars, in the open directions together. Where two differ, it is as if both had the fewer.
    fn lanes(self, directions: [bool; 2]) -> Option<f64> {
        let count = |key| self.least(key, 1.0, |_| None);
        let all = count("lanes")?;
        let all = if self.has_blank("lanes") { 1.0 } else { all };
        let is_one_way = self.is_set("oneway") || self.implies_one_way();
        let has_contraflow = ["oneway:bus", "oneway:psv"]
            .iter()
            .any(|key| self.says(key, &["no"]));
        let own = |own, other| match (count(own), count(other)) {
            (Some(own), Some(other)) => own.min(all - other),
            (Some(own), None) => own,
            (None, Some(other)) => all - other,
            // A ban on one direction does not give its lanes to the other.
            _ if directions == [true; 2] || !is_one_way => all / 2.0,
            _ => all - f64::from(has_contraflow),
        };
        let each = [
            own("lanes:forward", "lanes:backward"),
            own("lanes:backward", "lanes:forward"),
        ];
        let open = match directions {
            [true, true] => 2.0 * each[0].min(each[1]).max(1.0),
            [true, false] => each[0].floor(),
            [false, _] => each[1].floor(),
        };
        let reserved = ["lanes:bus", "lanes:psv"]
            .into_iter()
            .filter_map(count)
            .fold(0.0, f64::max);
        Some(open.min(all - reserved).max(1.0))
    }

    /// OSMnx gives a row that runs against its way the way's tags, and mends only `oneway`.
    /// A row that joins several ways may run along some and against others.
    fn as_drawn(self, [forth, back]: [bool; 2]) -> [bool; 2] {
        if !self.is_set("reversed") || self.is_set("oneway") {
            return [forth, back];
        }
        match self.says("reversed", &["false", "f", "0"]) {
            true => [forth && back; 2],
            false => [back, forth],
        }
    }

    fn implies_one_way(self) -> bool {
        self.says("junction", &["roundabout", "circular"]) || self.says("highway", &["motorway"])
    }

    /// The rows of [`CLASSES`] for its `highway`, each with a factor for the driving speed.
    fn classes(self) -> Vec<(Class, f64)> {
        let row = |word: &String| {
            // Geofabrik's extracts have `track_grade2`.
            let word = word.split("_grade").next()?;
            let (class, factor) = word
                .strip_suffix("_link")
                .map_or((word, 1.0), |it| (it, 0.5));
            Some((CLASSES.iter().find(|row| row.0.contains(&class))?.1, factor))
        };
        self.words("highway").iter().filter_map(row).collect()
    }

    pub fn is_barrier(self) -> bool {
        self.is_set("barrier")
    }

    pub fn is_dead_end(self) -> bool {
        self.is_set("noexit")
    }

    pub fn has_class(self) -> bool {
        !self.classes().is_empty()
    }

    /// The access tags that decide for cars that go forth, and back.
    fn directed_keys(self) -> [Option<String>; 2] {
        ["forward", "backward"].map(|way| {
            let keys = ACCESS_KEYS[By::Car as usize].iter();
            keys.map(|key| format!("{key}:{way}"))
                .find(|key| self.is_known(key))
        })
    }

    /// Forth and back, by car. `None` for a `oneway` that is not understood.
    pub fn directions(self) -> Option<[bool; 2]> {
        let key = ONEWAY_KEYS
            .into_iter()
            .find(|key| !self.words(key).is_empty());
        let words = self.words(key.unwrap_or("oneway"));
        let [forth, back] = self
            .directed_keys()
            .map(|key| key.is_none_or(|key| !self.bans(&key)));
        words.iter().try_fold(
            [
                forth,
                back && (!self.implies_one_way() || !words.is_empty()),
            ],
            |[forth, back], word| {
                Some(match word.trim_end_matches(".0") {
                    "yes" | "y" | "true" | "1" => [forth, false],
                    "-1" | "reverse" => [false, back],
                    "no" | "n" | "false" | "0" | "alternating" => [forth, back],
                    "reversible" => [false; 2],
                    _ => return None,
                })
            },
        )
    }
}

impl Profile {
    /// `None` for a road that is not for this way of travel.
    pub fn street(self, tags: Tags) -> Option<Street> {
        let (classes, by) = (tags.classes(), self.by as usize);
        let is_barred = self.access(tags) == Some(false);
        let is_named = self.access_key(tags).is_some_and(|key| key != "access");
        // A street that is banned is kept, and shut, for those who live on it. Nobody lives on a path.
        let is_street = classes
            .iter()
            .all(|(row, _)| matches!(row[By::Car as usize].0, Yes));
        let is_open = |open: Open| match open {
            Yes => is_street || !(is_barred && is_named),
            IfTagged => self.invitation(tags).is_some(),
            Never => false,
        };
        let usual = if self.by == By::Foot && tags.is_set("motorroad") {
            IfTagged
        } else {
            Yes
        };
        let is_shut = is_barred
            || tags.are_shut()
            || tags.is_set("disused")
            || tags.is_set("abandoned")
            || tags.says("highway", &["construction", "disused"])
            || tags.says("bridge", &["construction"])
            || (self.by == By::Car && tags.says("smoothness", &["impassable", "very_horrible"]));
        let is_ferry = tags.says("route", &["ferry"]);
        if is_ferry || !is_open(usual) || !classes.iter().all(|(row, _)| is_open(row[by].0)) {
            return None;
        }
        let (speed, directions) = match self.by {
            By::Foot => (
                classes
                    .iter()
                    .map(|(row, _)| row[by].1 * self.walking)
                    .reduce(f64::min),
                [true; 2],
            ),
            By::Car => {
                let of_class = classes.iter().map(|(row, factor)| row[by].1 * factor / 3.6);
                // A limit for one direction says nothing of the other, nor one in a list of its blanks.
                let is_given = |key| limit_in(tags, key).is_some() && !tags.has_blank(key);
                let is_whole = is_given("maxspeed")
                    || is_given("maxspeed:forward") && is_given("maxspeed:backward");
                let of_class = of_class.filter(|_| !is_whole);
                let is_urban = tags
                    .words("maxspeed")
                    .iter()
                    .any(|it| it.ends_with(":urban"));
                let most = if is_urban { URBAN / 3.6 } else { f64::INFINITY };
                (
                    of_class
                        .chain(speed_limit(tags))
                        .reduce(f64::min)
                        .map(|it| it.min(most)),
                    tags.directions().unwrap_or_default(),
                )
            }
        };
        let (is_bridge, joined) = (tags.is_set("bridge"), |key| {
            Vec::from_iter(tags.list(key)).join(" / ")
        });
        let level = i32::from(is_bridge) - i32::from(tags.is_set("tunnel"));
        let layer = tags.get("layer").trim_end_matches(".0").parse();
        let is_high = |word: &String| HIGH_BRIDGES.contains(&&**word);
        let is_low = tags.is_set("ford") || !tags.words("bridge").iter().all(is_high);
        Some(Street {
            name: joined(if tags.get("name").is_empty() {
                "ref"
            } else {
                "name"
            }),
            class: joined("highway"),
            for_cars: (!classes.is_empty()).then_some(is_street),
            speed,
            directions: tags.as_drawn(directions),
            is_shut,
            is_fenced: is_bridge
                || tags.is_set("tunnel")
                || tags.says("highway", &["motorway", "motorway_link"]),
            is_bridge,
            is_dead_end: tags.is_dead_end(),
            stands: is_bridge && !is_low && self.bridges_stand,
            level: layer.ok().filter(|&it| it != 0).unwrap_or(level),
            lanes: tags.lanes(directions),
            width: ["width", "width_m", "est_width"]
                .into_iter()
                .filter_map(|key| {
                    let most = if tags.has_blank(key) {
                        PATH_WIDTH
                    } else {
                        f64::INFINITY
                    };
                    Some(tags.least(key, 1.0, units::metres)?.min(most))
                })
                .reduce(f64::min),
        })
    }

    /// The seconds that it takes to pass a barrier, if it can be passed.
    pub fn barrier(self, tags: Tags) -> Option<f64> {
        let invitation = self.invitation(tags);
        let is_public = invitation.is_some_and(|key| tags.says(key, &PUBLIC_ACCESS));
        let seconds = |word: &String| {
            let row = BARRIERS.iter().find(|row| row.0.contains(&&**word));
            row.and_then(|row| row.1[self.by as usize])
                .or(is_public.then_some(0.0))
        };
        let is_barred = self.access_key(tags).is_some_and(|key| tags.bans(key));
        let is_shut = is_barred || tags.are_shut();
        tags.words("barrier")
            .iter()
            .map(seconds)
            .sum::<Option<f64>>()
            .filter(|_| !is_shut)
    }

    fn access_key(self, tags: Tags) -> Option<&'static str> {
        let mut keys = ACCESS_KEYS[self.by as usize].iter().copied();
        keys.find(|key| tags.is_known(key))
    }

    /// What the access tags say, if anything. A road that is kept for emergencies is open.
    pub fn access(self, tags: Tags) -> Option<bool> {
        let key = self.access_key(tags)?;
        let is_kept = tags.says("emergency", &["yes", "designated"]) && !tags.bans("emergency");
        Some(!tags.bans(key) || is_kept && !tags.says_shut(key))
    }

    /// An access tag that decides, but is not understood and so closes nothing.
    pub fn odd_access(self, tags: Tags) -> Option<String> {
        let directed = tags.directed_keys().into_iter().flatten();
        let mut keys = (self.access_key(tags).map(str::to_owned).into_iter())
            .chain(directed.filter(|_| self.by == By::Car));
        let key = keys.find(|key| tags.is_odd(key))?;
        Some(format!("{key}={}", tags.get(&key)))
    }

    /// The same for a line, where a barrier has no place, and 0 may be a blank or close it.
    pub fn odd_line(self, tags: Tags) -> Option<String> {
        let is_zero = |key| tags.words(key).iter().any(|it| it.parse() == Ok(0.0));
        let doubts = [
            ("barrier", tags.is_barrier() && self.barrier(tags).is_none()),
            ("maxspeed", self.by == By::Car && is_zero("maxspeed")),
            ("width", is_zero("width")),
        ];
        let odd = doubts.iter().find(|doubt| doubt.1);
        self.odd_access(tags)
            .or(odd.map(|(key, _)| format!("{key}={}", tags.get(key))))
    }

    /// The key of a tag that lets this way of travel in by name, as a plain `access` does not.
    fn invitation(self, tags: Tags) -> Option<&'static str> {
        let lets_in = |key: &&str| {
            !tags.bans(key) && !tags.is_odd(key) && !tags.says(key, &["unknown", "use_sidepath"])
        };
        self.access_key(tags)
            .filter(|&key| key != "access")
            .filter(lets_in)
    }
}

/// In m/s, the least in any direction.
fn speed_limit(tags: Tags) -> Option<f64> {
    let is_track = tags.words("highway").iter().any(|it| it.contains("track"));
    let fastest = FASTEST[usize::from(!is_track)] / 3.6;
    ["maxspeed", "maxspeed:forward", "maxspeed:backward"]
        .into_iter()
        .filter_map(|key| limit_in(tags, key))
        .reduce(f64::min)
        .map(|limit| limit.min(fastest))
}

/// In m/s. `none`, `signals` and zones such as `IT:urban` give none.
fn limit_in(tags: Tags, key: &str) -> Option<f64> {
    let is_walk = |word: &String| word.ends_with("walk") || word.ends_with("living_street");
    let limit = match tags.words(key).iter().any(is_walk) {
        true => Some(5.0 / 3.6),
        false => tags.least(key, 1.0 / 3.6, units::metres_a_second),
    };
    limit.filter(|limit| limit * 3.6 < NO_LIMIT)
}

#[cfg(test)]
mod tests;
