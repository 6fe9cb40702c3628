use super::*;

const NODES: &str = r#"<node id="1" lat="45" lon="7"/><node id="3" lat="45.001" lon="9"/>
<node id="2" lat="45.001" lon="7"><tag k="barrier" v="gate"/></node>
<node id="4" lat="45.002" lon="9"/>"#;
const WAYS: &str = r#"<way id="10"><nd ref="1"/><nd ref="2"/><nd ref="3"/>
<tag k="highway" v="service"/><tag k="name" v="Rue d&apos;&#201;t&#233;"/><tag k="lit" v="no"/></way>
<way id="11"><nd ref="3"/><nd ref="4"/><tag k="highway" v="path"/></way>
<way id="12"><nd ref="1"/><nd ref="2"/><tag k="building" v="yes"/></way>"#;

/// The same nodes and ways as osmium writes them, with zlib and dense nodes, and with neither.
const PBF: [&[u8]; 2] = [
    include_bytes!("dense.osm.pbf"),
    include_bytes!("plain.osm.pbf"),
];

fn read_bytes(bytes: impl AsRef<[u8]>) -> Result<Extract, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let area = Bounds::around([Point::new(6.0, 44.0), Point::new(8.0, 46.0)]);
    read(file.path(), area, &["highway", "name", "barrier"]).map_err(|error| error.to_string())
}

#[test]
fn every_form_gives_the_highways_that_enter_the_area_whole() {
    let node = |id, lon, lat| Node {
        id,
        at: Point::new(lon, lat),
    };
    let nodes = vec![
        node(1, 7.0, 45.0),
        node(2, 7.0, 45.001),
        node(3, 9.0, 45.001),
    ];
    let expected = Extract {
        retired: FxHashSet::default(),
        barriers: vec![(nodes[1], 0)],
        ways: vec![Way {
            id: 10,
            nodes,
            tags: 1,
        }],
        tags: vec![
            vec![("barrier", "gate".into())],
            vec![("highway", "service".into()), ("name", "Rue d'Été".into())],
        ],
        broken: Vec::new(),
        is_cropped: true,
        has_node_tags: true,
    };
    let deleted = r#"<way id="9" action="delete"><nd ref="1"/><nd ref="2"/><tag k="highway" v="road"/></way>"#;
    let xml = [
        format!("<osm>{NODES}{WAYS}</osm>"),
        format!("\u{feff}<?xml version='1.0'?>\r\n<osm>{WAYS}{deleted}{NODES}</osm>\r\n"),
    ];
    for bytes in xml.iter().map(String::as_bytes).chain(PBF) {
        assert_eq!(read_bytes(bytes).as_ref(), Ok(&expected));
    }
}

#[test]
fn a_way_is_not_joined_across_a_node_that_the_file_lacks() {
    let ways = WAYS.replacen(r#"<nd ref="3"/>"#, r#"<nd ref="99"/><nd ref="3"/>"#, 1);
    let extract = read_bytes(format!("<osm>{NODES}{ways}</osm>")).unwrap();
    assert_eq!((extract.ways.len(), extract.ways[0].nodes.len()), (1, 2));
    assert_eq!(extract.broken, [10]);
}

#[test]
fn a_way_may_be_repeated_but_not_in_another_version() {
    let with = |more: &str| read_bytes(format!("<osm>{NODES}{WAYS}{more}</osm>"));
    assert_eq!(with(WAYS), with(""));
    for later in [
        &WAYS.replace("service", "construction"),
        r#"<way id="10" visible="false"/>"#,
    ] {
        assert!(
            with(later)
                .unwrap_err()
                .contains("several versions of way 10")
        );
    }
}

#[test]
fn a_way_that_is_retired_is_another_version_in_any_order_or_file() {
    let read = |ways: &str| read_bytes(format!("<osm>{NODES}{ways}</osm>"));
    let retired = WAYS.replace("highway", "destroyed:highway");
    let error = read(&format!("{retired}{WAYS}")).unwrap_err();
    assert!(error.contains("several versions"));
    let [old, new] = [WAYS, &retired].map(|ways| read(ways).unwrap());
    assert!(old.shared_with(&new).contains(&10) && new.shared_with(&old).contains(&10));
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let xml = format!("<osm>{NODES}{WAYS}</osm>");
    for bytes in PBF.into_iter().chain([xml.as_bytes()]) {
        assert!((0..bytes.len()).all(|length| read_bytes(&bytes[..length]).is_err()));
        let error = read_bytes(&bytes[..bytes.len() - 6]).unwrap_err();
        assert!(error.contains("cut short"), "{error}");
    }
    assert!(
        read_bytes("<html></html>")
            .unwrap_err()
            .contains("not OpenStreetMap")
    );
}
