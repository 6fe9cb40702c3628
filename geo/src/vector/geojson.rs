//! GeoJSON.
//!
//! The `geojson` crate refuses a whole file for one empty point, which GeoPandas and PostGIS write.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Feature, Features, Shape, System, check_table_size};
use crate::Point;
use crate::crs::Crs;
use crate::text::excerpt;

/// A collection, a feature or a geometry.
#[derive(Default, Deserialize)]
#[serde(expecting = "an object with a type")]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: String,
    crs: Option<Box<Value>>,
    id: Option<Box<Value>>,
    /// ArcGIS says so here, or among the properties.
    #[serde(default, rename = "exceededTransferLimit")]
    exceeded_transfer_limit: Option<bool>,
    /// A WFS server says how many features there are on all its pages.
    #[serde(rename = "numberMatched")]
    number_matched: Option<Box<Value>>,
    /// One of OGC API links to the next page.
    links: Option<Box<Value>>,
    properties: Option<Box<Value>>,
    features: Option<Vec<Object<'a>>>,
    geometry: Option<Box<Object<'a>>>,
    geometries: Option<Vec<Object<'a>>>,
    /// Their depth depends on the type, which may come after them.
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
}

pub fn read(text: &str) -> Result<Features> {
    let root: Object = serde_json::from_str(text).context("this is not valid GeoJSON")?;
    let system = system(&root)?;
    let is_partial = root
        .properties
        .as_ref()
        .is_some_and(|it| it["exceededTransferLimit"] == true);
    let matched = root.number_matched.as_ref().and_then(|it| it.as_u64());
    let links = root.links.as_ref().and_then(|it| it.as_array());
    let is_partial = is_partial
        || links.is_some_and(|links| links.iter().any(|it| it["rel"] == "next"))
        || root.exceeded_transfer_limit == Some(true)
        || matched > root.features.as_ref().map(|it| it.len() as u64).or(matched);
    let all = match &*root.kind {
        "FeatureCollection" => root.features.context("its list of features is missing")?,
        "Feature" => vec![root],
        _ => vec![Object {
            kind: "Feature".into(),
            geometry: Some(Box::new(root)),
            ..Object::default()
        }],
    };
    let (count, mut positions, mut columns, mut features) =
        (all.len(), HashMap::new(), Vec::new(), Vec::new());
    for (number, feature) in (1..).zip(all) {
        let mut shapes = Vec::new();
        if feature.kind != "Feature" {
            bail!(
                "feature {number}: its type is {}, and not Feature",
                excerpt(&feature.kind)
            );
        }
        if let Some(geometry) = feature.geometry {
            add_shapes(&geometry, &mut shapes).with_context(|| format!("feature {number}"))?;
        }
        let mut properties = match feature.properties.map(|properties| *properties) {
            Some(Value::Object(properties)) => properties,
            None => serde_json::Map::new(),
            Some(_) => bail!("feature {number}: its properties are not an object"),
        };
        if let Some(id) = feature.id {
            properties.entry("id").or_insert(*id);
        }
        let mut attributes = Vec::new();
        for (name, value) in properties {
            let column = *positions.entry(name).or_insert_with_key(|name| {
                columns.push(name.clone());
                columns.len() - 1
            });
            check_table_size(count, columns.len(), text.len())?;
            attributes.resize(columns.len(), String::new());
            attributes[column] = match value {
                Value::Null => String::new(),
                Value::String(text) => text,
                other => other.to_string(),
            };
        }
        features.push(Feature {
            shapes,
            attributes,
            number,
        });
    }
    features
        .iter_mut()
        .for_each(|feature| feature.attributes.resize(columns.len(), String::new()));
    let mut read = Features::new(columns, features, system);
    let partial = "the server that wrote it left features out; fetch its other pages";
    read.warnings.extend(is_partial.then(|| partial.into()));
    Ok(read)
}

/// The 2008 edition of the format could name a system on any object. GDAL still writes that on the
/// collection, and PostGIS on each geometry that is not in WGS 84.
fn system(root: &Object) -> Result<System> {
    let mut stated = Vec::new();
    add_systems(root, None, &mut stated);
    stated.extend(stated.is_empty().then_some(root.crs.as_deref()));
    stated.dedup();
    if stated == [None] {
        return Ok(System::DegreesIfTheyFit);
    }
    let parse = |crs: Option<&Value>| {
        let name = crs.map_or(Some("EPSG:4326"), |it| it["properties"]["name"].as_str());
        Crs::parse(name.context("its crs has no name")?)
    };
    let first = parse(stated[0])?;
    for &crs in &stated[1..] {
        let other = parse(crs)?.name;
        ensure!(
            other == first.name,
            "it has features in both {} and {other}; put them all in one system",
            first.name
        );
    }
    Ok(System::Stated(Box::new(first)))
}

/// The system of each simple geometry: its own, or else that of the nearest object around it.
fn add_systems<'a>(object: &'a Object, outer: Option<&'a Value>, all: &mut Vec<Option<&'a Value>>) {
    let crs = object.crs.as_deref().or(outer);
    all.extend(object.coordinates.map(|_| crs));
    let lists = object.features.iter().chain(&object.geometries).flatten();
    for inner in lists.chain(object.geometry.as_deref()) {
        add_systems(inner, crs, all);
    }
}

/// An empty point is `[]`, or has nulls for its numbers.
type Position = Vec<Option<f64>>;

fn add_shapes(geometry: &Object, shapes: &mut Vec<Shape>) -> Result<()> {
    let point = |position: Position| match position[..] {
        [Some(x), Some(y), ..] => Ok(Point::new(x, y)),
        _ => bail!("a position has fewer than two numbers"),
    };
    let points = |positions: Vec<Position>| {
        let filled = positions
            .into_iter()
            .filter(|it| it.iter().any(Option::is_some));
        filled.map(|at| point(at).map(Shape::Point)).collect()
    };
    let path = |positions: Vec<Position>| positions.into_iter().map(point).collect::<Result<_>>();
    let line = |positions| path(positions).map(Shape::Line);
    let polygon = |rings: Vec<Vec<Position>>| {
        let rings = rings.into_iter().map(path);
        rings.collect::<Result<_>>().map(Shape::Polygon)
    };
    let found: Result<Vec<Shape>> = match &*geometry.kind {
        "Point" => points(vec![geometry.list()?]),
        "MultiPoint" => points(geometry.list()?),
        "LineString" => line(geometry.list()?).map(|line| vec![line]),
        "MultiLineString" => geometry.list()?.into_iter().map(line).collect(),
        "Polygon" => polygon(geometry.list()?).map(|polygon| vec![polygon]),
        "MultiPolygon" => geometry.list()?.into_iter().map(polygon).collect(),
        "GeometryCollection" => {
            let parts = geometry
                .geometries
                .as_ref()
                .context("its geometries are missing")?;
            return parts.iter().try_for_each(|part| add_shapes(part, shapes));
        }
        other => bail!("{} is no type of GeoJSON geometry", excerpt(other)),
    };
    shapes.extend(found?);
    Ok(())
}

impl Object<'_> {
    fn list<T: serde::de::DeserializeOwned>(&self) -> Result<Vec<T>> {
        let text = self
            .coordinates
            .context("its coordinates are missing")?
            .get();
        serde_json::from_str(text).ok().with_context(|| {
            format!(
                "{} are not the coordinates of a {}",
                excerpt(text),
                self.kind
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_with_different_properties_make_one_table() {
        let read = read(
            r#"{"type": "FeatureCollection", "features": [
            {"type": "Feature", "id": 7, "properties": {"name": "A"}, "geometry": null},
            {"type": "Feature", "properties": {"people": 2.5, "name": null},
             "geometry": {"type": "MultiPoint", "coordinates": [[1, 2, 30], [3, 4]]}}]}"#,
        )
        .unwrap();
        assert_eq!(read.columns, ["name", "id", "people"]);
        assert_eq!(read.features[0].attributes, ["A", "7", ""]);
        assert_eq!(read.features[1].attributes, ["", "", "2.5"]);
        assert!(
            read.points()
                .eq([Point::new(1.0, 2.0), Point::new(3.0, 4.0)])
        );
    }

    #[test]
    fn features_in_two_systems_are_refused() {
        let feature = |name: &str| {
            let crs = (!name.is_empty()).then(|| serde_json::json!({"properties": {"name": name}}));
            serde_json::json!({"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2], "crs": crs}})
        };
        for (names, is_read) in [
            (["EPSG:4326", "EPSG:4267"], false),
            (["", "EPSG:4267"], false),
            (["", "urn:ogc:def:crs:OGC:1.3:CRS84"], true),
        ] {
            let all =
                serde_json::json!({"type": "FeatureCollection", "features": names.map(feature)});
            assert_eq!(read(&all.to_string()).is_ok(), is_read, "{names:?}");
        }
    }

    #[test]
    fn a_geometry_may_name_the_system() {
        let text = r#"{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2],
            "crs": {"type": "name", "properties": {"name": "EPSG:26710"}}}}"#;
        let system = read(text).unwrap().system;
        assert!(matches!(system, System::Stated(crs) if crs.name == "EPSG:26710"));
    }

    #[test]
    fn an_empty_geometry_is_a_feature_with_no_place() {
        for kind in [
            "Point",
            "MultiPoint",
            "LineString",
            "Polygon",
            "MultiPolygon",
        ] {
            let read = read(&format!(r#"{{"coordinates": [ ], "type": "{kind}"}}"#)).unwrap();
            assert_eq!((read.features.len(), read.points().count()), (1, 0));
        }
        let nulls = read(r#"{"type": "Point", "coordinates": [null, null]}"#).unwrap();
        assert!(nulls.features[0].shapes.is_empty());
    }

    #[test]
    fn broken_and_deeply_nested_files_are_refused() {
        assert!(read(r#"{"type": "Point", "coordinates": [1]}"#).is_err());
        assert!(read(r#"{"type": "Point", "coordinates": [1, 2"#).is_err());
        assert!(
            read(&r#"{"type": "GeometryCollection", "geometries": ["#.repeat(100_000)).is_err()
        );
    }
}
