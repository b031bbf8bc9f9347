//! Settings as users write them.

use classify::{Bpnn, BpnnSvm, Error, Settings, Svm, Swarm};

use crate::{METHODS, settings};

#[test]
fn tables_override_the_defaults() {
    assert_eq!(settings("svm", "c = 5"), Settings::Svm(Svm { c: 5.0, ..Svm::default() }));
    let nested = BpnnSvm {
        network: Bpnn { learning_rate: 0.1, ..Bpnn::default() },
        swarm: Swarm { particles: 7, ..Swarm::default() },
        ..BpnnSvm::default()
    };
    let read = settings("bpnn-svm", "network.learning-rate = 0.1\n[swarm]\nparticles = 7");
    assert_eq!(read, Settings::BpnnSvm(nested));
}

#[test]
fn written_settings_read_back() {
    for method in METHODS {
        let defaults = settings(method, "");
        assert_eq!(defaults.name(), method);
        assert_eq!(toml::from_str(&toml::to_string(&defaults).unwrap()), Ok(defaults));
    }
}

#[test]
fn a_mistyped_key_is_named() {
    let tables = METHODS.map(|method| format!("method = '{method}'\ngama = 1"));
    let others = ["method = 'gama'", "method = 'bpnn-svm'\nswarm.gama = 1"];
    for table in tables.iter().map(String::as_str).chain(others) {
        let error = toml::from_str::<Settings>(table).unwrap_err();
        assert!(error.message().contains("`gama`"), "{error}");
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    for (method, key, value) in [
        ("knn", "neighbours", "0"),
        ("bpnn", "hidden", "0"),
        ("bpnn", "learning-rate", "nan"),
        ("svm", "c", "-1"),
        ("svm", "gamma", "inf"),
        ("logistic", "c", "0"),
        ("bpnn-svm", "folds", "1"),
        ("bpnn-svm", "network.epochs", "0"),
        ("bpnn-svm", "swarm.inertia", "nan"),
    ] {
        let result = settings(method, &format!("{key} = {value}")).validate();
        assert!(matches!(result, Err(Error::Setting { name, .. }) if key.ends_with(name)), "{key}");
    }
}
