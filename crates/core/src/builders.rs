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

/// As `builders`, for a method that converts its argument. The type `point` takes any pair of `f32` or of `f64`, and
/// needs `Scalar` and `to_point` in scope.
macro_rules! converting_builders {
    () => {};
    ($name:ident => $field:ident: point, $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $name<S: Scalar>(mut self, $field: impl Into<[S; 2]>) -> Self {
            self.$field = to_point($field);
            self
        }
        converting_builders!($($rest)*);
    };
    ($name:ident => $field:ident: $type:ty, $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $name(mut self, $field: impl Into<$type>) -> Self {
            self.$field = $field.into();
            self
        }
        converting_builders!($($rest)*);
    };
}
