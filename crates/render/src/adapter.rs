//! Chooses the graphics adapter to open.

use wgpu::{DeviceType, PowerPreference};

use crate::RenderError;

/// Which graphics adapters may be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AdapterChoice {
    /// Prefer a real GPU, and fall back to a software driver, which imitates a GPU on the CPU.
    Any,
    /// Accept only a real GPU, and fail if there is only a software driver.
    RealGpu,
}

pub(crate) async fn choose_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    choice: AdapterChoice,
) -> Result<wgpu::Adapter, RenderError> {
    // A browser does not list its adapters.
    let mut adapters = if cfg!(target_family = "wasm") {
        let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        Vec::from_iter(instance.request_adapter(&options).await)
    } else {
        instance.enumerate_adapters(wgpu::Backends::all()).await
    };
    if let Some(surface) = surface {
        adapters.retain(|adapter| adapter.is_surface_supported(surface));
    }
    let infos: Vec<_> = adapters.iter().map(wgpu::Adapter::get_info).collect();
    let candidates: Vec<_> = infos.iter().map(|info| (info.name.as_str(), info.device_type)).collect();
    let wanted_name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default();
    let index = best(&candidates, &wanted_name, PowerPreference::from_env().unwrap_or_default())?;
    let (name, kind) = candidates[index];
    if choice == AdapterChoice::RealGpu && kind == DeviceType::Cpu {
        return Err(RenderError::Device(format!("there is no GPU, only the software driver {name}")));
    }
    Ok(adapters.swap_remove(index))
}

/// The index of the best adapter. A tie goes to the earlier adapter, because drivers list the display's GPU first.
fn best(adapters: &[(&str, DeviceType)], wanted_name: &str, power: PowerPreference) -> Result<usize, RenderError> {
    if adapters.is_empty() {
        return Err(RenderError::Device("no graphics adapter was found".into()));
    }
    let matching = (0..adapters.len()).filter(|&i| adapters[i].0.to_lowercase().contains(&wanted_name.to_lowercase()));
    matching.min_by_key(|&i| rank(adapters[i].1, power)).ok_or_else(|| {
        let names: Vec<_> = adapters.iter().map(|(name, _)| name).collect();
        RenderError::Device(format!("WGPU_ADAPTER_NAME is {wanted_name:?}, which matches none of {names:?}"))
    })
}

/// Ranks a kind of adapter under a power preference. A lower rank is better.
fn rank(kind: DeviceType, power: PowerPreference) -> u8 {
    match (kind, power) {
        (DeviceType::DiscreteGpu, PowerPreference::LowPower) => 1,
        (DeviceType::IntegratedGpu, PowerPreference::HighPerformance) => 1,
        (DeviceType::DiscreteGpu | DeviceType::IntegratedGpu, _) => 0,
        // OpenGL does not report whether a GPU is discrete or integrated, so a real GPU can have the type `Other`.
        (DeviceType::Other | DeviceType::VirtualGpu, _) => 2,
        (DeviceType::Cpu, _) => 3,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOFTWARE: (&str, DeviceType) = ("llvmpipe", DeviceType::Cpu);
    const INTEGRATED: (&str, DeviceType) = ("Intel UHD", DeviceType::IntegratedGpu);
    const DISCRETE: (&str, DeviceType) = ("GeForce", DeviceType::DiscreteGpu);

    #[test]
    fn a_real_gpu_beats_a_software_driver_that_is_listed_first() {
        // An old GPU has only OpenGL, which is listed after Vulkan's software driver.
        for gpu in [INTEGRATED, DISCRETE, ("Radeon HD", DeviceType::Other), ("virgl", DeviceType::VirtualGpu)] {
            assert_eq!(best(&[SOFTWARE, gpu], "", PowerPreference::None), Ok(1));
        }
        assert_eq!(best(&[SOFTWARE], "", PowerPreference::None), Ok(0));
    }

    #[test]
    fn the_power_preference_chooses_among_gpus_and_otherwise_their_order() {
        assert_eq!(best(&[INTEGRATED, DISCRETE], "", PowerPreference::None), Ok(0));
        assert_eq!(best(&[DISCRETE, INTEGRATED], "", PowerPreference::None), Ok(0));
        assert_eq!(best(&[INTEGRATED, DISCRETE], "", PowerPreference::HighPerformance), Ok(1));
        assert_eq!(best(&[DISCRETE, INTEGRATED], "", PowerPreference::LowPower), Ok(1));
    }

    #[test]
    fn a_name_chooses_in_any_case_and_a_wrong_one_lists_the_others() {
        assert_eq!(best(&[DISCRETE, SOFTWARE], "LLVM", PowerPreference::None), Ok(1));
        assert_eq!(
            best(&[DISCRETE, SOFTWARE], "Radeon", PowerPreference::None).unwrap_err().to_string(),
            r#"WGPU_ADAPTER_NAME is "Radeon", which matches none of ["GeForce", "llvmpipe"]"#
        );
    }
}
