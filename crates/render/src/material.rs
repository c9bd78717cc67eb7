//! Checks and compiles a game's own fragment functions.

use std::{collections::HashMap, error::Error, fmt, sync::Arc};

use multiplane_core::Material;
use naga::{
    Span,
    valid::{Capabilities, ValidationFlags, Validator},
};

/// A shader that this many frames in a row have not drawn is freed, as after each edit of a file that reloads.
const PREPARES_KEPT: u64 = 1024;
const NO_FUNCTION: &str = "it must define `fn material(fragment: Fragment) -> vec4f`";
/// Browsers refuse a derivative after an early return or inside a branch, and desktop drivers accept one. With this
/// directive a material works on both.
const DIRECTIVE: &str = "diagnostic(off, derivative_uniformity); ";

/// What is wrong with a material's WGSL. It displays as `name:line: cause`, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaterialError {
    /// The material's.
    pub name: Arc<str>,
    /// Counted from 1 in the material's own text, where one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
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

/// Finds the error that drawing a material would give. It needs no device, so a game can call it as it loads.
pub fn check_material(material: &Material) -> Result<(), MaterialError> {
    checked_source(material).map(drop)
}

fn checked_source(material: &Material) -> Result<String, MaterialError> {
    // The game's text is first, so that its lines keep their numbers.
    let source =
        format!("{DIRECTIVE}{}\n{}\n{}", material.wgsl, multiplane_shaders::QUAD, multiplane_shaders::MATERIAL);
    let line_of = |span: Span| {
        let start = span.to_range()?.start.checked_sub(DIRECTIVE.len())?;
        Some(1 + material.wgsl.as_bytes().get(..start)?.iter().filter(|&&byte| byte == b'\n').count())
    };
    let error = |line: Option<usize>, cause: String| MaterialError { name: material.name.clone(), line, cause };

    check_length(&material.wgsl).map_err(|cause| error(None, cause))?;

    // An error in our text comes of how the game's fits with it.
    let misfit = |cause: &str| match material.wgsl.lines().position(|line| line.contains("fn material")) {
        Some(index) => error(Some(index + 1), format!("{NO_FUNCTION}, and none of WGSL's own functions ({cause})")),
        None => error(None, NO_FUNCTION.into()),
    };
    let module = naga::front::wgsl::parse_str(&source).map_err(|parsing| {
        match parsing.labels().find_map(|(span, _)| line_of(span)) {
            Some(line) => error(Some(line), parsing.message().into()),
            // Only errors of syntax quote what was found.
            None if parsing.message().contains(", found \"") => {
                error(Some(material.wgsl.lines().count().max(1)), "it ends too soon; is a `}` or a `;` missing?".into())
            }
            None => misfit(parsing.message()),
        }
    })?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|invalid| {
        // The spans and the causes both run from the whole function to the detail.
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
        Some(line) => Err(error(
            Some(line),
            "a material cannot have overrides, or global variables that are not `private`".into(),
        )),
        None => Ok(source),
    }
}

/// The compiler recurses along a chain of operators or of `else`, so a very long one would overflow the stack.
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

/// The shaders of the materials that have been drawn, by their text.
#[derive(Debug, Default)]
pub(crate) struct MaterialShaders {
    /// `None` if it does not compile. Each has the value of `prepares` when it was last asked for.
    shaders: HashMap<Arc<str>, (Option<wgpu::ShaderModule>, u64)>,
    prepares: u64,
}

impl MaterialShaders {
    /// Returns the shaders that it has let go.
    pub fn begin(&mut self) -> impl Iterator<Item = wgpu::ShaderModule> {
        self.prepares += 1;
        let oldest = self.prepares.saturating_sub(PREPARES_KEPT);
        self.shaders.extract_if(move |_, (_, last_used)| *last_used < oldest).filter_map(|(_, (shader, _))| shader)
    }

    /// A bad material is an error the first time, and then `None`.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        material: &Material,
    ) -> Result<Option<wgpu::ShaderModule>, MaterialError> {
        if let Some((shader, last_used)) = self.shaders.get_mut(&material.wgsl) {
            *last_used = self.prepares;
            return Ok(shader.clone());
        }
        let shader = checked_source(material).map(|source| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&material.name), source })
        });
        self.shaders.insert(material.wgsl.clone(), (shader.clone().ok(), self.prepares));
        shader.map(Some)
    }
}
