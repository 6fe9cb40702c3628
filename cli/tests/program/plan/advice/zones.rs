use serde_json::json;

use super::{Drawn, each, street};

fn zone(name: &str, left: u32, right: u32) -> Drawn {
    let ring = json!([[[left, 0], [right, 0], [right, 100], [left, 100], [left, 0]]]);
    ("Polygon", ring, json!({ "name": name }))
}

#[test]
fn everyone_is_in_a_zone_or_counted_as_in_none() {
    let people = "20,50,4\n150,50,2\n200,50,3\n450,50,1\n";
    let (site, flags) = street("_ _ _ _ _ / 20 500 900 _ _", people);
    let zones = [
        zone("=West", 0, 200),
        zone("Middle", 200, 300),
        zone("Both", 100, 300),
        zone("Park", 300, 400),
    ];
    site.features("zones.geojson", &zones);
    let ran = site.plan(&format!("{flags} --zones zones.geojson"));
    assert!(
        ran.err.contains("5 people in more than one") && ran.err.contains("1 person in no zone"),
        "{}",
        ran.err
    );
    let zones = site.json("summary.json")["zones"].take();
    assert_eq!(each(&zones, "total"), json!([6, 3, 5, 0, 1]));
    assert_eq!(each(&zones, "too_late"), json!([4, 0, 0, 0, 0]));
    assert_eq!(
        each(&zones, "first_deadline_s"),
        json!([-60, 800, 450, null, null])
    );
    assert_eq!(
        each(&zones, "order_by_s"),
        json!([449, 799, 449, null, null])
    );
    let statuses = json!([
        "already_late",
        "in_time",
        "in_time",
        "not_covered",
        "no_deadline"
    ]);
    assert_eq!(each(&zones, "order_status"), statuses);
    assert_eq!(each(&zones, "main_exit"), json!([1, 1, 1, null, 1]));
    let table = std::fs::read_to_string(site.path("out/zones.csv")).unwrap();
    assert!(
        table.contains("\n1,'=West,6,2,4,") && table.contains("\n,(in no zone),1,"),
        "{table}"
    );
    assert_eq!(
        site.json("zones.geojson")["features"][4]["geometry"],
        json!(null)
    );
}

#[test]
fn a_zone_must_be_told_sooner_when_it_queues() {
    let (site, flags) = street("_ _ _ _ _ / 5000 _ 9000 _ _", "50,50,20\n250,50,1\n");
    site.features(
        "zones.geojson",
        &[zone("West", 0, 200), zone("East", 200, 400)],
    );
    let times = |more: &str| {
        site.plan(&format!(
            "{flags} --zones zones.geojson --capacity-attribute most {more}"
        ));
        each(&site.json("summary.json")["zones"], "order_by_s")
    };
    assert_eq!(times(""), json!([4949, 8949]));
    // One passes each minute, so the last of the twenty sets out 19 minutes after the first.
    assert_eq!(times("--queues unmanaged")[0], 4949 - 19 * 60);
}

#[test]
fn spread_people_stay_in_their_own_block_when_a_street_is_its_border() {
    let (site, flags) = street("_ _ _ _ _", "");
    let flags = flags.replace(
        "people.csv",
        "blocks.json --areas spread --zones blocks.json",
    );
    for (north, is_remote) in [(100, false), (400, true)] {
        let block = |(low, high, people): (u32, u32, u32)| {
            let ring = json!([[[0, low], [500, low], [500, high], [0, high], [0, low]]]);
            ("Polygon", ring, json!({ "people": people }))
        };
        site.grid("hazard.asc", (0.0, 0.0), 500.0, "_")
            .features("blocks.json", &[(53, north, 100), (0, 53, 20)].map(block));
        let warnings = site.plan(&flags).err;
        assert_eq!(
            each(&site.json("summary.json")["zones"], "total"),
            json!([100, 20])
        );
        assert_eq!(
            warnings.contains("over 100 m from"),
            is_remote,
            "{warnings}"
        );
    }
}

#[test]
fn an_area_with_too_few_people_to_cover_it_is_doubted() {
    let (site, flags) = street("_ _ _ _ _", "");
    let flags = flags.replace("people.csv", "block.json --areas spread");
    for (people, is_doubted) in [(1, true), (10, false)] {
        let (kind, ring, _) = zone("", 0, 500);
        site.features("block.json", &[(kind, ring, json!({ "people": people }))]);
        assert_eq!(
            site.plan(&flags).err.contains("over 100 m from"),
            is_doubted
        );
    }
}
