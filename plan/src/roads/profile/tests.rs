use super::*;
use crate::roads::tags::KEYS;

fn each<T>(text: &'static str, read: impl Fn(Profile, Tags) -> T) -> [T; 2] {
    let pairs = text.split('|').filter_map(|tag| tag.split_once('='));
    let tags = Vec::from_iter(pairs.map(|(key, value)| (key, value.to_owned())));
    assert!(tags.iter().all(|tag| KEYS.contains(&tag.0)));
    [By::Foot, By::Car].map(|by| {
        read(
            Profile {
                by,
                walking: 4.0 / 3.6,
                bridges_stand: false,
            },
            Tags(&tags),
        )
    })
}

#[test]
fn widths_and_lanes_as_they_are_written() {
    for (text, centimetres) in [
        ("width=3 ft", 91),
        ("width=3'", 91),
        ("width=36\"", 91),
        ("width=2'12\"", 91),
        ("width=['4', \"3'\"]", 91),
        ("width=0,9", 90),
        ("width=2 ft 6 in", 61),
        ("width=approx. 3-4 feet", 91),
        ("width=~3'", 91),
        ("width=~50cm", 50),
        ("width=3’", 91),
        ("width=36″", 91),
        ("width=36-40\"", 91),
        ("est_width=2", 200),
        ("width=6|width_m=1.83", 183),
    ] {
        let width = |profile: Profile, tags: Tags| profile.street(tags).unwrap().width.unwrap();
        assert_eq!(
            (each(text, width)[0] * 100.0).round() as u32,
            centimetres,
            "{text}"
        );
    }
    for (text, expected) in [
        ("lanes=4", 4.0),
        ("lanes=4|lanes:forward=3", 2.0),
        ("lanes=4|lanes:bus=2", 2.0),
        ("lanes=4|lanes:bus=1|lanes:psv=2", 2.0),
        ("lanes=3|oneway=yes", 3.0),
        ("lanes=3|oneway=yes|oneway:bus=no", 2.0),
        ("lanes=3|oneway=yes|lanes:forward=1", 1.0),
        ("lanes=3|oneway=-1|lanes:forward=1", 2.0),
        ("lanes=3|motor_vehicle:backward=no", 1.0),
        ("lanes=4|oneway:motor_vehicle=yes", 2.0),
    ] {
        let lanes = |profile: Profile, tags: Tags| profile.street(tags).unwrap().lanes;
        assert_eq!(each(text, lanes)[1], Some(expected), "{text}");
    }
}

#[test]
fn speeds_in_km_an_hour_on_foot_and_by_car() {
    for (text, expected) in [
        ("highway=residential", [4, 25]),
        ("highway=motorway_link", [0, 45]),
        ("highway=steps|motorcar=yes", [2, 0]),
        ("highway=footway|access=yes", [4, 0]),
        ("highway=footway|vehicle=dismount", [4, 0]),
        ("highway=footway|motor_vehicle=destination", [4, 10]),
        ("highway=service|access=private", [4, 15]),
        ("highway=service|access=no|foot=yes", [4, 0]),
        ("highway=service|access=no|emergency=designated", [4, 15]),
        (
            "highway=primary|vehicle=no|motorcar=yes|maxspeed=50 mph",
            [4, 80],
        ),
        ("highway=primary|maxspeed=IT:urban", [4, 50]),
        ("highway=residential|maxspeed=IT:urban", [4, 25]),
        ("highway=residential|maxspeed=[null, \"100\"]", [4, 25]),
        ("highway=service|access=no|foot=[null, \"yes\"]", [0, 0]),
        ("highway=primary|maxspeed=walk", [4, 5]),
        ("highway=primary|maxspeed=DE:living_street", [4, 5]),
        ("highway=primary|maxspeed=30, 10", [4, 10]),
        ("highway=primary|maxspeed=('10', '30')", [4, 10]),
        ("highway=primary|access=('private', 'no')", [0, 0]),
        ("highway=primary|maxspeed=30 km/godz", [4, 30]),
        ("highway=trunk|maxspeed=DE:zone30", [4, 30]),
        ("highway=trunk|maxspeed=200", [4, 140]),
        ("highway=trunk|maxspeed=999", [4, 85]),
        ("highway=track_grade5|maxspeed=100", [4, 30]),
        ("highway=footway|motor_vehicle=unknown", [4, 0]),
        ("highway=path|motor_vehicle=snowmobile", [4, 0]),
        ("highway=primary|disused=yes", [0, 0]),
        ("highway=primary|construction=yes", [0, 0]),
        ("highway=primary|destroyed:bridge=yes", [0, 0]),
        ("highway=primary|motor_vehicle=taxi", [4, 0]),
        ("highway=primary|construction=minor", [4, 65]),
        ("highway=primary|bridge=dismantled", [0, 0]),
        ("highway=primary|bridge=collapsed", [0, 0]),
        ("highway=service|locked=True", [0, 0]),
        ("highway=service|access=Road closed", [0, 0]),
        ("highway=service|impassable=no;yes", [0, 0]),
        ("highway=service|access=No Entry", [0, 0]),
        ("highway=service|access=No restrictions", [4, 15]),
        ("highway=service|access=['no;private', 'yes']", [0, 0]),
        ("highway=service|access=no|motor_vehicle=unknown", [0, 0]),
        ("highway=service|access=no|vehicle=N/A", [0, 0]),
        ("highway=motorway|foot=use_sidepath", [0, 90]),
        ("highway=residential|access=no|foot=use_sidepath", [0, 0]),
        ("highway=service|access=Washed out", [0, 0]),
        ("highway=service|maxspeed:backward=100", [4, 15]),
        (
            "highway=service|maxspeed=signals|maxspeed:backward=100",
            [4, 15],
        ),
        ("highway=service|status=impassable", [0, 0]),
        ("highway=service|access=no|motor_vehicle=<NA>", [0, 0]),
        ("highway=service|access={private,no}", [0, 0]),
        ("highway=service|access=flooded|emergency=yes", [0, 0]),
        ("highway=service|bridge=washed out", [0, 0]),
        ("highway=primary|maxspeed=25 mph,35 mph", [4, 40]),
        ("highway=primary|maxspeed=closed", [0, 0]),
        ("highway=Track|maxspeed=80", [4, 30]),
        ("highway=construction", [0, 0]),
        ("highway=service|foot=False", [0, 15]),
        ("highway=service|access=(2:private,no)", [0, 0]),
        ("highway=service|access=['private'\n 'no']", [0, 0]),
        ("highway=primary|maxspeed=[30 10]", [4, 10]),
        ("highway=primary|maxspeed=['35 mph' '25 mph']", [4, 40]),
        ("highway=primary|route=ferry", [0, 0]),
        ("highway=trunk|motorroad=yes", [0, 85]),
        ("highway=['primary', 'residential']", [4, 25]),
        ("highway=primary|maxspeed=['35 mph', '25 mph']", [4, 40]),
    ] {
        let speed = |profile: Profile, tags: Tags| {
            let street = profile.street(tags).filter(|it| !it.is_shut);
            street.map_or(0.0, |it| it.speed.unwrap())
        };
        assert_eq!(
            each(text, speed).map(|it| (it * 3.6).round() as i32),
            expected,
            "{text}"
        );
    }
}

#[test]
fn only_cars_keep_to_one_way() {
    for (text, by_car) in [
        ("oneway=True", [true, false]),
        ("oneway=-1.0", [false, true]),
        ("oneway=[False, True]", [true, false]),
        ("junction=roundabout", [true, false]),
        ("junction=roundabout|oneway=no", [true, true]),
        ("oneway=reversible", [false, false]),
        ("oneway=no|oneway:motor_vehicle=-1", [false, true]),
        ("motor_vehicle:forward=no", [false, true]),
        ("vehicle:backward=no", [true, false]),
        ("oneway=-1|oneway:vehicle=;", [false, true]),
        ("access:forward=no|motorcar:forward=unknown", [false, true]),
        ("access:forward=no|motorcar:forward=yes", [true, true]),
    ] {
        let directions = each(text, |profile, tags| {
            profile.street(tags).unwrap().directions
        });
        assert_eq!(directions, [[true; 2], by_car], "{text}");
    }
}

#[test]
fn barriers_stop_or_delay() {
    for (text, expected) in [
        ("barrier=bollard", [Some(0.0), None]),
        ("barrier=bollard|motorcar=yes", [Some(0.0), Some(0.0)]),
        ("barrier=gate|access=private", [Some(0.0), Some(60.0)]),
        ("barrier=gate|locked=yes", [None, None]),
        ("barrier=fence", [None, None]),
        ("access=no", [None, None]),
        ("access=private", [Some(0.0), Some(0.0)]),
        ("barrier=gate|access=no|emergency=yes", [None, None]),
        ("barrier=bollard|motor_vehicle=private", [Some(0.0), None]),
        ("barrier=wall|motor_vehicle=emergency", [None, None]),
    ] {
        assert_eq!(each(text, Profile::barrier), expected, "{text}");
    }
}
