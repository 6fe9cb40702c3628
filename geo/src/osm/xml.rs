//! OpenStreetMap's XML, an element at a time.

use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Element, Node, Take};
use crate::Point;
use crate::text::excerpt;

const NOT_OSM: &str = "this is not OpenStreetMap's XML or PBF, which starts with <osm> or a block";

/// The node or way whose end is still to come.
#[derive(Default)]
struct Open {
    node: Option<Node>,
    way: Option<i64>,
    nodes: Vec<i64>,
    tags: Vec<(String, String)>,
}

pub fn parse(file: impl BufRead, take: &mut Take) -> Result<()> {
    let mut reader = Reader::from_reader(file);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut open, mut depth, mut has_root) = (Vec::new(), Open::default(), 0, false);
    loop {
        buffer.clear();
        let byte = reader.buffer_position();
        let place = || format!("at byte {byte}");
        let event = reader.read_event_into(&mut buffer);
        let damaged = if has_root {
            "the XML is damaged or cut short"
        } else {
            NOT_OSM
        };
        match event.context(damaged).with_context(place)? {
            Event::Start(tag) => {
                ensure!(depth > 0 || tag.name().0 == "osm", NOT_OSM);
                (depth, has_root) = (depth + 1, true);
                open.start(&tag, depth).with_context(place)?;
            }
            Event::End(_) => {
                depth -= 1;
                if depth == 1 {
                    std::mem::take(&mut open).end(take)?;
                }
            }
            Event::Eof if !has_root => bail!(NOT_OSM),
            Event::Eof if depth > 0 => {
                bail!("the file is cut short before </osm>; download it again")
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

impl Open {
    fn start(&mut self, tag: &BytesStart, depth: i64) -> Result<()> {
        let says = |name, value| anyhow::Ok(attribute(tag, name)?.is_some_and(|it| it == value));
        match (depth, tag.name().0) {
            // An editor's file keeps what was deleted in it.
            (2, "way") if says("visible", "false")? => {
                // It is no highway, but shows that any earlier version is out of date.
                self.way = Some(parsed(tag, "id")?);
                self.tags.push(("highway".into(), "no".into()));
            }
            (2, "node" | "way") if says("action", "delete")? || says("visible", "false")? => {}
            (2, "node") => {
                let (id, at) = (
                    parsed(tag, "id")?,
                    Point::new(parsed(tag, "lon")?, parsed(tag, "lat")?),
                );
                self.node = Some(Node { id, at });
            }
            (2, "way") => self.way = Some(parsed(tag, "id")?),
            (2, "remark") => bail!(
                "Overpass left a <remark>, so its answer may be incomplete; download it again"
            ),
            (3, "nd") if self.way.is_some() => self.nodes.push(parsed(tag, "ref")?),
            (3, "tag") => self.tags.push((parsed(tag, "k")?, parsed(tag, "v")?)),
            _ => {}
        }
        Ok(())
    }

    fn end(self, take: &mut Take) -> Result<()> {
        let tags = Vec::from_iter(self.tags.iter().map(|(key, value)| (&**key, &**value)));
        match (self.node, self.way) {
            (Some(node), _) => take(Element::Node(node), &tags),
            (_, Some(id)) => take(Element::Way(id, &self.nodes), &tags),
            _ => Ok(()),
        }
    }
}

fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Result<Option<Cow<'a, str>>> {
    Ok(tag.try_get_attribute(name)?.map(|it| it.value))
}

fn parsed<T: FromStr>(tag: &BytesStart, name: &str) -> Result<T> {
    let kind = tag.name().0;
    let text = attribute(tag, name)?.with_context(|| format!("a <{kind}> has no {name}"))?;
    let value = unescape(&text)?.parse().ok();
    value.with_context(|| {
        format!(
            "the {name} of a <{kind}> is {}, which is no number",
            excerpt(&text)
        )
    })
}
