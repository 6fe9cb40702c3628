use super::*;

const ESRI_UTM_13: &str = r#"PROJCS["WGS_1984_UTM_Zone_13N",GEOGCS["GCS_WGS_1984",
        DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],
        UNIT["Degree",0.017453292519943295]],PROJECTION["Transverse_Mercator"],
        PARAMETER["latitude_of_origin",0],PARAMETER["central_meridian",-105],
        PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],
        PARAMETER["false_northing",0],UNIT["Meter",1]]"#;

fn around(x: f64, y: f64) -> Bounds {
    Bounds::around([Point::new(x, y)]).unwrap().grown(1000.0)
}

#[test]
fn one_system_is_recognised_however_it_is_written() {
    let (text, area) = (Crs::parse(ESRI_UTM_13).unwrap(), around(5e5, 4.4e6));
    for (code, agrees) in [
        ("EPSG:32613", true),
        ("urn:ogc:def:crs:EPSG::26913", true),
        ("32612", false),
        ("26713", false),
    ] {
        assert_eq!(
            text.agrees_with(&Crs::parse(code).unwrap(), area),
            agrees,
            "{code}"
        );
    }
    let stored = Crs::from_keys(text.keys.clone()).unwrap().unwrap();
    assert_eq!(stored.name, "WGS_1984_UTM_Zone_13N");
}

#[test]
fn the_central_meridian_at_45_degrees_has_its_textbook_northing() {
    let utm = Crs::parse(ESRI_UTM_13).unwrap();
    let found = Crs::wgs84()
        .project(Point::new(-105.0, 45.0), &utm)
        .unwrap();
    assert!(found.distance(Point::new(500_000.0, 4_984_944.378 * 0.9996)) < 0.01);
}

#[test]
fn web_mercator_is_stretched_and_state_plane_feet_are_not() {
    let stretch = Crs::from_epsg(3857)
        .unwrap()
        .distortion(around(0.0, 8_399_738.0))
        .unwrap();
    assert!(
        (stretch - 1.0).abs() < 0.01,
        "lengths double at 60 degrees, not {stretch}"
    );
    let oregon = Crs::from_epsg(2913).unwrap();
    assert_eq!(oregon.unit, Some(0.3048));
    assert!(oregon.distortion(around(7.6e6, 6.8e5)).unwrap() < 1e-3);
}

#[test]
fn a_vertical_system_does_not_lend_its_unit() {
    let both = format!(r#"{ESRI_UTM_13},VERTCS["NAVD88",UNIT["Foot",0.3048]]"#);
    assert_eq!(Crs::parse(&both).unwrap().unit, Some(1.0));
}

#[test]
fn a_unit_must_be_a_length() {
    for metres in [0.0, -0.3, 1e-320, f64::INFINITY, f64::NAN] {
        let unit = format!(r#"UNIT["Meter",{metres:e}]"#);
        let projected = ESRI_UTM_13.replace(r#"UNIT["Meter",1]"#, &unit);
        for wkt in [projected, format!(r#"LOCAL_CS["site",{unit}]"#)] {
            assert!(Crs::parse(&wkt).is_err(), "{wkt}");
        }
        for code in [32613, 32767] {
            let mut keys = GeoKeys::of_epsg(code, false);
            keys.directory.extend([3077, GeoKeys::DOUBLES_TAG, 1, 0]);
            keys.doubles.push(metres);
            assert!(Crs::from_keys(keys).is_err(), "{code} in {metres}");
        }
    }
}

#[test]
fn brackets_in_names_are_only_text() {
    let named = ESRI_UTM_13.replace("WGS_1984_UTM_Zone_13N", "a) site [old");
    assert_eq!(Crs::parse(&named).unwrap().name, "a) site [old");
}

#[test]
fn broken_and_deeply_nested_text_is_refused() {
    assert!(Crs::parse(&ESRI_UTM_13[..200]).is_err());
    assert!(
        Crs::parse(&"A[".repeat(100_000))
            .unwrap_err()
            .to_string()
            .contains("nests")
    );
}

#[test]
fn codes_put_a_point_where_proj_does() {
    // From PROJ 9.5, with no grid files.
    let cases = [
        // GRS 80, but 300 m from WGS 84.
        (2100, (23.7, 38.0), (473511.1, 4205569.6)),
        (27700, (-1.5, 52.5), (434039.5, 289239.3)),
        (28992, (5.1, 52.1), (135321.2, 456900.4)),
        (2056, (7.45, 46.95), (2600865.4, 1199879.7)),
        // From the meridian of Paris.
        (27572, (2.0, 47.0), (574407.7, 2222292.0)),
        // From Ferro, and north before east.
        (31252, (13.0, 47.8), (-24914.3, 295766.3)),
        // Withdrawn, and from Paris.
        (27582, (3.0, 45.0), (652329.3, 2000147.9)),
        // NAD27, without its grid.
        (26710, (-123.0, 45.0), (500093.3, 4982756.2)),
        // US survey feet.
        (2227, (-122.3, 37.8), (6041635.3, 2118761.2)),
        // West and south.
        (2048, (18.5, -33.9), (46246.7, 3752681.8)),
        // South and west.
        (5513, (14.4, 50.1), (1041424.3, 744125.9)),
        (6247, (-74.1, 4.6), (97506.9, 100417.3)),
        // Shifted by way of ETRS89.
        (5683, (9.0, 50.0), (3500074.6, 5540406.9)),
        // Grads.
        (4807, (2.0, 47.0), (-0.373909, 52.222284)),
    ];
    for (code, (lon, lat), (x, y)) in cases {
        let (crs, degrees) = (Crs::from_epsg(code).unwrap(), Point::new(lon, lat));
        let found = Crs::wgs84().project(degrees, &crs).unwrap();
        let off = found.distance(Point::new(x, y)) * crs.unit.unwrap_or(1e5);
        assert!(off < 1.0, "EPSG:{code} is {off} m off");
        assert!(
            crs.locate(found).unwrap().distance(degrees) < 1e-6,
            "{code}"
        );
    }
}

/// A transverse Mercator with a false easting of 500 km, as ArcGIS writes one.
fn esri(datum: &str, ellipsoid: &str, meridian: f64) -> Crs {
    let text = ESRI_UTM_13
        .replace("D_WGS_1984", datum)
        .replace("6378137,298.257223563]", ellipsoid)
        .replace("-105", &meridian.to_string());
    Crs::parse(&text).unwrap()
}

const GRS_80: &str = "6378137,298.257222101]";
const HAYFORD: &str = "6378388,297]";

#[test]
fn a_datum_is_known_by_its_name_and_not_its_ellipsoid() {
    let (area, code) = (around(4.7e5, 4.2e6), |code| Crs::from_epsg(code).unwrap());
    assert!(esri("D_GGRS_1987", GRS_80, 24.0).agrees_with(&code(2100), area));
    assert!(!esri("D_ETRS_1989", GRS_80, 24.0).agrees_with(&code(2100), area));
    for poland in ["D_ETRF2000_Poland", "ETRF2000_Poland"] {
        assert!(esri(poland, GRS_80, 21.0).agrees_with(&code(25834), around(5e5, 5.8e6)));
    }
    let european = esri("D_European_1950", HAYFORD, 9.0);
    assert!(european.agrees_with(&code(23032), area));
    assert!(!european.agrees_with(&esri("D_Monte_Mario", HAYFORD, 9.0), area));
}

#[test]
fn a_shift_that_is_not_known_is_not_assumed() {
    let (area, wgs84) = (around(5e5, 4.2e6), Crs::wgs84());
    let own = esri("D_Atlantis", GRS_80, 9.0);
    assert!(own.project(area.centre(), &wgs84).is_err());
    assert!(!own.agrees_with(&Crs::from_epsg(25832).unwrap(), area));
    assert!(!own.clone().completed_by(&wgs84).has_shift());
    assert!(own.shares_datum(&esri("atlantis", GRS_80, 15.0)));

    let unnamed = esri("D_Unknown_based_on_GRS80_ellipsoid", GRS_80, 9.0);
    assert!(unnamed.lacks_datum() && !unnamed.shares_datum(&wgs84));
    assert!(unnamed.completed_by(&wgs84).shares_datum(&wgs84));
    assert!(
        !esri("unknown", HAYFORD, 9.0)
            .completed_by(&wgs84)
            .has_shift()
    );
}

#[test]
fn a_stated_shift_is_used() {
    let shifted = format!("{GRS_80},TOWGS84[-199.87,74.79,246.62,0,0,0,0]");
    let greek = Crs::from_epsg(2100).unwrap();
    assert!(esri("unknown", &shifted, 24.0).agrees_with(&greek, around(4.7e5, 4.2e6)));
}

#[test]
fn a_bound_system_has_the_shift_of_its_method_or_none() {
    let plain = |shift| {
        format!(
            r#"GEOGCS["own",DATUM["unknown",SPHEROID["own",{GRS_80}{shift}],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#
        )
    };
    let place = |text: &str| {
        let wgs84 = Crs::wgs84();
        let own = Crs::parse(text).unwrap().completed_by(&wgs84);
        own.project(Point::new(10.0, 50.0), &wgs84).ok()
    };
    let expected = place(&plain(",TOWGS84[100,200,300,1,2,3,50]")).unwrap();
    for (method, sign) in [
        ("Position Vector", Some(1)),
        ("Coordinate Frame rotation", Some(-1)),
        ("NTv2", None),
    ] {
        let terms = [("X", 1), ("Y", 2), ("Z", 3)].map(|(axis, size)| {
            let turn = size * sign.unwrap_or(0);
            format!(r#"PARAMETER["{axis}-axis translation",{size}00],PARAMETER["{axis}-axis rotation",{turn}],"#)
        });
        let found = place(&format!(
            r#"BOUNDCRS[SOURCECRS[{}],TARGETCRS[GEOGCRS["WGS 84"]],ABRIDGEDTRANSFORMATION["own",METHOD["{method}"],{}PARAMETER["Scale difference",1.00005]]]"#,
            plain(""),
            terms.concat()
        ));
        assert_eq!(
            found.map(|it| it.distance(expected) < 1e-8),
            sign.map(|_| true),
            "{method}"
        );
    }
}

#[test]
fn keys_may_spell_out_a_datum_and_a_meridian() {
    // The Greek grid, with these keys for its datum.
    let greek = |more: &[[u16; 4]], numbers: &[f64]| {
        let number = |key, at| [key, GeoKeys::DOUBLES_TAG, 1, at];
        let codes = [
            [1, 1, 0, 0],
            [1024, 0, 1, 1],
            [3075, 0, 1, 1],
            [3076, 0, 1, 9001],
        ];
        let terms = [(2057, 0), (2059, 1), (3082, 2), (3092, 3), (3080, 4)];
        let terms = terms.map(|(key, at)| number(key, at));
        let keys = GeoKeys {
            directory: [&codes[..], &terms, more].concat().concat(),
            doubles: [&[6_378_137.0, 298.257_222_101, 5e5, 0.9996], numbers].concat(),
            text: "GCS Name = a|Datum = D_GGRS_1987|".into(),
        };
        Crs::from_keys(keys).unwrap().unwrap()
    };
    assert!(!greek(&[], &[24.0]).has_shift());
    let (doubles, code) = (GeoKeys::DOUBLES_TAG, [2050, 0, 1, 6121]);
    for crs in [
        greek(&[code], &[24.0]),
        greek(&[[2049, GeoKeys::TEXT_TAG, 33, 0]], &[24.0]),
        greek(&[[2062, doubles, 3, 5]], &[24.0, -199.87, 74.79, 246.62]),
        greek(&[code, [2061, doubles, 1, 5]], &[0.25, 23.75]),
    ] {
        let found = crs.locate(Point::new(473511.1, 4205569.6)).unwrap();
        assert!(found.distance(Point::new(23.7, 38.0)) < 1e-5, "{found}");
    }
}

#[test]
fn a_system_with_heights_is_read_as_its_horizontal_part() {
    let joined = format!(r#"COMPD_CS["a",{ESRI_UTM_13},VERT_CS["b",UNIT["foot",0.3048]]]"#);
    let urn = "urn:ogc:def:crs,crs:EPSG::32613,crs:EPSG::5703";
    for text in [&joined, urn, "EPSG:32613+5703"] {
        let (crs, plain) = (Crs::parse(text).unwrap(), Crs::from_epsg(32613).unwrap());
        assert!(crs.agrees_with(&plain, around(5e5, 4.4e6)), "{text}");
    }
}

#[test]
fn arcinfo_keywords_give_a_zone_or_at_least_a_unit() {
    let code = |code| Crs::from_epsg(code).unwrap();
    let read = |text: &str| Crs::parse(&text.replace(", ", "\r\n")).unwrap();
    let utm = read("Projection UTM, Zone 10, Datum NAD83, Units METERS, Parameters");
    assert!(utm.has_shift() && utm.agrees_with(&code(26910), around(5e5, 4.4e6)));
    let degrees = read("Projection GEOGRAPHIC, Datum WGS84, Units DD");
    assert!(degrees.is_degrees() && degrees.has_shift());
    let plane = read("Projection STATEPLANE, Fipszone 403, Datum NAD83, Units FEET");
    assert!(plane.locate(Point::new(6e6, 2e6)).is_err());
    assert!(!plane.clone().completed_by(&code(26910)).has_shift());
    assert_eq!(plane.completed_by(&code(2227)).name, "EPSG:2227");
}

#[test]
fn millers_projection_is_where_proj_has_it() {
    let text = ESRI_UTM_13.replace("Transverse_Mercator", "Miller_Cylindrical");
    let remark = r#""Meter",1],EXTENSION["PROJ4","+proj=mill +lat_0=45 +lon_0=-105 +x_0=500000 +datum=WGS84"]]"#;
    for (text, x, y) in [
        (
            text.replace(r#""Meter",1]]"#, remark),
            -1_615_070.33,
            5_514_082.39,
        ),
        (text, -1_612_705.99, 5_507_918.45),
    ] {
        let found = Crs::wgs84().project(Point::new(-124.0, 46.0), &Crs::parse(&text).unwrap());
        assert!(found.unwrap().distance(Point::new(x, y)) < 0.1, "{text}");
    }
}

#[test]
fn text_that_was_edited_overrules_the_code_that_was_left_in_it() {
    let coded = ESRI_UTM_13.replace(r#""Meter",1]]"#, r#""Meter",1],AUTHORITY["EPSG","32613"]]"#);
    assert_eq!(Crs::parse(&coded).unwrap().name, "EPSG:32613");
    for (old, new) in [
        ("500000", "500300"),
        ("0.9996", "1"),
        (r#""Meter",1"#, r#""Foot",0.3048"#),
    ] {
        let [edited, bare] =
            [&coded[..], ESRI_UTM_13].map(|it| Crs::parse(&it.replace(old, new)).unwrap());
        assert!(edited.agrees_with(&bare, around(5e5, 4.4e6)), "{new}");
    }
}
