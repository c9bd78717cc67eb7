/// For each `with_field => field: Type`, a method that returns the value with that field set. For a field that is
/// an `Option`, write `with_field => field: Type as Some`.
macro_rules! builders {
    ($($name:ident => $field:ident: $type:ty $(as $wrap:ident)?),+ $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $name(mut self, $field: $type) -> Self {
            self.$field = $($wrap)?($field);
            self
        }
    )+};
}
