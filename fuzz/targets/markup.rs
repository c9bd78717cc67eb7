#![no_main]

use std::cell::RefCell;

use multiplane_core::Textures;
use multiplane_text::{Fonts, TextStyle, Typesetter};

thread_local! {
    static PRESS: RefCell<(Typesetter, Textures)> =
        RefCell::new((Typesetter::new(Fonts::embedded()).with_cache_budget(1 << 16), Textures::with_page_size(256)));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, style) = (String::from_utf8_lossy(bytes), TextStyle::new(9.0).with_outline(0.05).with_markup(true));
    PRESS.with_borrow_mut(|(typesetter, textures)| {
        let size = typesetter.measure(&text, &style);
        assert!(size.iter().all(|side| side.is_finite()));
        assert_eq!(typesetter.typeset(&text, &style, 1.0, textures).size(), size);
        typesetter.runs(&text, &style);
    });
});
