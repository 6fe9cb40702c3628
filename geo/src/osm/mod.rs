//! The highways of an OpenStreetMap file, as PBF or XML.
//!
//! The file is streamed, and only what lies in one area is kept. The first pass keeps the nodes in
//! the area and the ways that use them. Another fetches those ways' nodes outside it, if any.

mod pbf;
mod protobuf;
#[cfg(test)]
mod tests;
mod xml;

use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Bounds, Error, Point, files};

/// The keys by which a node may stop someone.
#[rustfmt::skip]
const BLOCKING: [&str; 19] = [
    "barrier", "locked", "impassable", "status", "access", "foot", "vehicle", "motor_vehicle", "motorcar",
    "closed", "destroyed", "demolished", "razed", "destroyed:bridge", "collapsed:bridge", "bridge", "tunnel", "ford",
    "noexit",
];

/// Pairs of a key and a value.
pub type Tags = Vec<(&'static str, String)>;

#[derive(Debug, Default, PartialEq)]
pub struct Extract {
    /// A way with nodes that the file lacks comes in several parts, or not at all.
    pub ways: Vec<Way>,
    /// The nodes that are barriers, restrict access or mark a dead end, each with a position in `tags`.
    pub barriers: Vec<(Node, usize)>,
    /// Each different set of tags, once.
    pub tags: Vec<Tags>,
    /// The ids of the ways with nodes that the file lacks.
    pub broken: Vec<i64>,
    /// The ids of the ways that were deleted, or are tagged as former highways.
    pub retired: FxHashSet<i64>,
    /// Whether the file has highways that lie outside the area.
    pub is_cropped: bool,
    /// Whether any node but a `highway` has tags. Overpass's `out skel` leaves the others bare.
    pub has_node_tags: bool,
}

impl Extract {
    /// The ids of the ways that another extract has too, or that one of the two has retired.
    pub fn shared_with(&self, other: &Self) -> Vec<i64> {
        // The ids of unsaved ways are negative, and repeat from file to file.
        let saved = FxHashSet::from_iter(other.ways.iter().map(|way| way.id).filter(|&id| id > 0));
        let ids = self.ways.iter().map(|way| way.id);
        let mut retired = Vec::from_iter(self.retired.intersection(&saved).copied());
        retired.sort_unstable();
        ids.filter(|id| saved.contains(id) || other.retired.contains(id))
            .chain(retired)
            .collect()
    }
}

#[derive(Debug, PartialEq)]
pub struct Way {
    pub id: i64,
    pub nodes: Vec<Node>,
    /// A position in [`Extract::tags`].
    pub tags: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub id: i64,
    /// Longitude and latitude.
    pub at: Point,
}

/// What a parser finds.
enum Element<'a> {
    Node(Node),
    /// Its id, and those of its nodes.
    Way(i64, &'a [i64]),
}

type Take<'a> = dyn FnMut(Element, &[(&str, &str)]) -> Result<()> + 'a;

/// Whether a file is named as OpenStreetMap's are.
pub fn is_osm(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["pbf", "osm", "xml"].iter().any(|it| extension == *it)
}

/// Reads the highways that have a node in `area`, which is in degrees, with the tags of these keys.
pub fn read(path: &Path, area: Option<Bounds>, keys: &[&'static str]) -> Result<Extract, Error> {
    let parse = |take: &mut Take| {
        let mut file = BufReader::with_capacity(1 << 16, files::open(path)?);
        match file.fill_buf()? {
            [] => bail!("the file is empty"),
            [0, 0, ..] => pbf::parse(file, take),
            _ => xml::parse(file, take),
        }
    };
    extract(&parse, area, keys).map_err(|cause| Error::new(path, cause))
}

#[derive(Default)]
struct Kept {
    nodes: FxHashMap<i64, Point>,
    barriers: Vec<(Node, usize)>,
    ways: Vec<(i64, Vec<i64>, usize)>,
    tags: FxHashMap<Tags, usize>,
    is_cropped: bool,
    has_node_tags: bool,
    /// The position of each way, by its id.
    positions: FxHashMap<i64, usize>,
    retired: FxHashSet<i64>,
    /// A way that came again in another version.
    changed: Option<i64>,
}

impl Kept {
    fn number(&mut self, tags: &[(&str, &str)], keys: &[&'static str]) -> usize {
        let pair = |&key: &&'static str| Some((key, value(tags, key)?.to_owned()));
        let next = self.tags.len();
        *self
            .tags
            .entry(keys.iter().filter_map(pair).collect())
            .or_insert(next)
    }

    fn add_node(&mut self, node: Node, tags: &[(&str, &str)], keys: &[&'static str]) -> Result<()> {
        let Node { id, at } = node;
        ensure!(
            at.x.abs() <= 180.0 && at.y.abs() <= 90.0,
            "node {id} is at {at}, which is no longitude and latitude"
        );
        self.nodes.insert(id, at);
        if tags.iter().any(|tag| BLOCKING.contains(&tag.0)) {
            let tags = self.number(tags, keys);
            self.barriers.push((node, tags));
        }
        Ok(())
    }

    fn add_way(&mut self, id: i64, nodes: &[i64], tags: &[(&str, &str)], keys: &[&'static str]) {
        // Overpass may repeat a way, with its tags or without any. One with no nodes was deleted.
        if let Some(&at) = self.positions.get(&id) {
            let number = self.ways[at].2;
            if nodes.is_empty()
                || !tags.is_empty()
                    && (self.ways[at].1 != nodes || number != self.number(tags, keys))
            {
                self.changed = Some(id);
            }
            return;
        }
        if value(tags, "highway").is_none() {
            if nodes.is_empty() || tags.iter().any(|tag| tag.0.ends_with(":highway")) {
                self.retired.insert(id);
            }
            return;
        }
        self.changed = self.changed.or(self.retired.get(&id).copied());
        if nodes.iter().any(|id| self.nodes.contains_key(id)) {
            let tags = self.number(tags, keys);
            self.positions.insert(id, self.ways.len());
            self.ways.push((id, nodes.to_vec(), tags));
        } else {
            self.is_cropped = true;
        }
    }
}

fn value<'a>(tags: &[(&str, &'a str)], key: &str) -> Option<&'a str> {
    tags.iter().find(|tag| tag.0 == key).map(|tag| tag.1)
}

fn extract(
    parse: &dyn Fn(&mut Take) -> Result<()>,
    area: Option<Bounds>,
    keys: &[&'static str],
) -> Result<Extract> {
    let (mut kept, mut has_ways, mut is_sorted) = (Kept::default(), false, true);
    parse(&mut |element, tags| {
        let has_other_tags = || !tags.is_empty() && value(tags, "highway").is_none();
        kept.has_node_tags |= matches!(element, Element::Node(_)) && has_other_tags();
        match element {
            Element::Node(node) if area.is_none_or(|area| area.contains(node.at)) => {
                is_sorted &= !has_ways;
                kept.add_node(node, tags, keys)?;
            }
            Element::Node(_) => {}
            Element::Way(id, nodes) => {
                has_ways = true;
                kept.add_way(id, nodes, tags, keys);
            }
        }
        Ok(())
    })?;
    ensure!(
        has_ways,
        "it has no ways; if it was downloaded, it may have been cut short"
    );
    // Overpass writes the ways before their nodes.
    if !is_sorted {
        (kept.ways, kept.is_cropped) = (Vec::new(), false);
        kept.positions.clear();
        parse(&mut |element, tags| {
            if let Element::Way(id, nodes) = element {
                kept.add_way(id, nodes, tags, keys);
            }
            Ok(())
        })?;
    }
    if let Some(id) = kept.changed {
        bail!(
            "it has several versions of way {id}; keep the last with: osmium time-filter IN -o OUT.osm.pbf"
        );
    }
    let used = kept.ways.iter().flat_map(|(_, nodes, _)| nodes).copied();
    let outside: FxHashSet<i64> = used.filter(|id| !kept.nodes.contains_key(id)).collect();
    if area.is_some() && !outside.is_empty() {
        parse(&mut |element, tags| match element {
            Element::Node(node) if outside.contains(&node.id) => kept.add_node(node, tags, keys),
            _ => Ok(()),
        })?;
    }
    Ok(assembled(kept))
}

fn assembled(kept: Kept) -> Extract {
    let mut extract = Extract {
        barriers: kept.barriers,
        retired: kept.retired,
        is_cropped: kept.is_cropped,
        has_node_tags: kept.has_node_tags,
        tags: vec![Tags::new(); kept.tags.len()],
        ..Extract::default()
    };
    for (tags, number) in kept.tags {
        extract.tags[number] = tags;
    }
    for (id, nodes, tags) in kept.ways {
        let node = |&id: &i64| kept.nodes.get(&id).map(|&at| Node { id, at });
        let nodes = Vec::from_iter(nodes.iter().map(node));
        extract.broken.extend(nodes.contains(&None).then_some(id));
        for part in nodes.split(Option::is_none).filter(|part| part.len() > 1) {
            let nodes = part.iter().flatten().copied().collect();
            extract.ways.push(Way { id, nodes, tags });
        }
    }
    extract
}
