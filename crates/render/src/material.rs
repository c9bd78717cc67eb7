//! Validates materials, which are a game's own fragment shaders.

use std::{error::Error, fmt, sync::Arc};

use multiplane_core::Material;
use naga::{
    Span,
    valid::{Capabilities, ValidationFlags, Validator},
};

const NO_FUNCTION: &str = "it must define `fn material(fragment: Fragment) -> vec4f`";
const NO_GLOBALS: &str = "a material cannot have overrides, or global variables that are not `private`";
/// A WGSL directive that allows derivatives after an early return or inside a branch. Desktop drivers accept such code,
/// and without the directive browsers refuse it.
const DIRECTIVE: &str = "diagnostic(off, derivative_uniformity); ";

/// An error in a material's WGSL. The error displays as `name:line: cause`, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaterialError {
    /// The name of the material that has the error.
    pub name: Arc<str>,
    /// The line of the error in the material's own source, counted from 1, or `None` if no single line is at fault.
    pub line: Option<usize>,
    /// The message that describes the error.
    pub cause: String,
}

impl fmt::Display for MaterialError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: {}", self.name, self.cause)
            .chars()
            .try_for_each(|letter| if letter.is_control() { letter.escape_default().fmt(f) } else { letter.fmt(f) })
    }
}

impl Error for MaterialError {}

/// Returns the error that drawing a material would give. The check needs no GPU, so a game can validate its materials
/// while loading.
pub fn check_material(material: &Material) -> Result<(), MaterialError> {
    checked_source(material).map(drop)
}

/// The material's source comes before the engine's shaders, so that errors have the material's own line numbers.
pub(crate) fn whole_source(material: &Material) -> String {
    format!("{DIRECTIVE}{}\n{}", material.wgsl, engine_source())
}

pub(crate) fn checked_source(material: &Material) -> Result<String, MaterialError> {
    let source = whole_source(material);
    let line_of = |span: Span| {
        let start = span.to_range()?.start.checked_sub(DIRECTIVE.len())?;
        Some(1 + material.wgsl.as_bytes().get(..start)?.iter().filter(|&&byte| byte == b'\n').count())
    };
    let error = |line: Option<usize>, cause: String| MaterialError { name: material.name.clone(), line, cause };

    check_length(&material.wgsl).map_err(|cause| error(None, cause))?;

    // An error that is located in the engine's shaders means that the material lacks its function, or redefines a
    // built-in function.
    let misfit = |cause: &str| match material.wgsl.lines().position(|line| line.contains("fn material")) {
        Some(index) => error(Some(index + 1), format!("{NO_FUNCTION}, and none of WGSL's own functions ({cause})")),
        None => error(None, NO_FUNCTION.into()),
    };
    let module = naga::front::wgsl::parse_str(&source).map_err(|parsing| {
        match parsing.labels().find_map(|(span, _)| line_of(span)) {
            Some(line) => error(Some(line), parsing.message().into()),
            // Only syntax errors quote the token that was found. A syntax error after the material's source means that
            // the source is unfinished.
            None if parsing.message().contains(", found \"") => {
                error(Some(material.wgsl.lines().count().max(1)), "it ends too soon; is a `}` or a `;` missing?".into())
            }
            None => misfit(parsing.message()),
        }
    })?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|invalid| {
        // naga lists an error's spans and causes from the whole function down to the detail, so the last of each is the
        // most precise.
        let causes = std::iter::successors(Some(invalid.as_inner() as &dyn Error), |&cause| cause.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        match invalid.spans().filter_map(|&(span, _)| line_of(span)).last() {
            Some(line) => error(Some(line), cause),
            None => misfit(&cause),
        }
    })?;

    let shared = module.global_variables.iter().filter(|(_, variable)| variable.space != naga::AddressSpace::Private);
    let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
    match shared.map(|(handle, _)| module.global_variables.get_span(handle)).chain(overrides).find_map(line_of) {
        Some(line) => Err(error(Some(line), NO_GLOBALS.into())),
        None => Ok(source),
    }
}

/// The engine's shaders, with a prefix on each of their private names. A material can then give its own functions and
/// constants any names, whatever names a later engine uses.
fn engine_source() -> String {
    const PUBLIC: [&str; 6] =
        ["Fragment", "image", "picture_behind", "parameters", "place_for_material", "fill_with_material"];
    let source = [multiplane_shaders::QUAD, multiplane_shaders::MATERIAL].join("\n");
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let declared = source.lines().filter(|line| !line.starts_with([' ', '/'])).filter_map(|line| {
        let mut words = line.split_whitespace();
        words.find(|word| ["fn", "const", "struct", "var"].iter().any(|keyword| word.starts_with(keyword)))?;
        words.next()?.split(is_separator).next()
    });
    let private: Vec<&str> = declared.filter(|name| !PUBLIC.contains(name)).collect();
    let prefix = |word: &str| if private.contains(&word.trim_end_matches(is_separator)) { "multiplane_" } else { "" };
    source.split_inclusive(is_separator).flat_map(|word| [prefix(word), word]).collect()
}

/// Rejects very long chains of operators or of `else`. The shader compiler recurses along such a chain, and would
/// overflow the stack.
fn check_length(wgsl: &str) -> Result<(), String> {
    const LONGEST_CHAIN: usize = 500;
    let code: String = wgsl.lines().filter_map(|line| line.split("//").next()).collect();
    let operators_in = |statement: &str| statement.chars().filter(|letter| "+-*/%&|^!~[.".contains(*letter)).count();
    let longest = code.split(';').map(operators_in).chain([code.matches("else").count()]).max();
    if longest > Some(LONGEST_CHAIN) {
        return Err(format!(
            "it can have at most {LONGEST_CHAIN} operators and dots in a statement, and as many `else` in all"
        ));
    }
    Ok(())
}
