use drivetrain::{CATALOGUE, Element, GearPair, Orders};

fn orders(text: &str) -> Orders {
    text.parse().unwrap()
}

#[test]
fn catalogue_orders_match_published_ones() {
    for (name, published) in
        [("6205", [3.5848, 5.4152, 4.7135, 0.39828]), ("6203", [3.0530, 4.9469, 3.9874, 0.3817])]
    {
        for (element, expected) in Element::ALL.into_iter().zip(published) {
            assert!((orders(name).of(element).unwrap() - expected).abs() < 1e-3);
        }
    }
}

#[test]
fn race_orders_sum_to_the_element_count_and_print_losslessly() {
    for (name, geometry) in CATALOGUE {
        let found = orders(name);
        let sum = found.outer.unwrap() + found.inner.unwrap();
        assert!((sum - f64::from(geometry.elements)).abs() < 1e-12);
        assert_eq!(orders(&found.to_string()), found);
    }
}

#[test]
fn spellings_of_one_bearing_agree() {
    for text in [
        "SKF 6205-2RS",
        " skf6205zz ",
        "6205-2RS JEM SKF",
        "62052RS",
        "FAG 6205.2ZR/C3",
        "elements=9,diameter=7.94,pitch=39.04,angle=0",
        "Pitch = 39,04; Diameter = 7,94; Balls = 9",
    ] {
        assert_eq!(orders(text), orders("6205"), "{text}");
    }
    assert_eq!(orders("Rexnord ZA-2115"), orders("za2115"));
    let some = Orders { outer: Some(3.245), inner: Some(4.755), ..Orders::default() };
    assert_eq!(orders("inner=4,755,BPFO=3,245,"), some);
    assert_eq!("23:41".parse(), Ok(GearPair { teeth: 23, mate_teeth: 41 }));
}

#[test]
fn mistakes_are_named() {
    for (text, cause) in [
        ("62052", "not in the catalogue"),
        ("16205", "not in the catalogue"),
        ("outer=3,outer=4", "twice"),
        ("outre=3", "\"outre\" is not one of"),
        ("outer=", "not a number"),
        ("outer=nan", "outer order"),
        ("inner=162.2", "not Hz"),
        ("elements=9,diameter=39,pitch=7.9", "over the pitch"),
        ("elements=9.5,diameter=7,pitch=39", "whole number"),
        ("elements=9,pitch=39", "needs elements, diameter and pitch"),
    ] {
        let message = text.parse::<Orders>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert!("23".parse::<GearPair>().is_err());
}
