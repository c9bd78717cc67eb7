//! Converts between sRGB and a video's HDR or wide gamut, using only filters that every build of ffmpeg has.
//!
//! A conversion has three steps on 16-bit RGB: a curve to linear light, a matrix between the primaries, and a curve to
//! the new signal. A linear value of 1 is the reference white of ITU-R BT.2408, which is 203 nits.

type Matrix = [[f64; 3]; 3];

/// The pixel format of the input and output of the conversion filters.
pub const WORKING_FORMAT: &str = "gbrap16le";

/// A transfer function. Both curves are ffmpeg expressions of `X`, and signal values run from 0 to 1.
#[derive(Clone, Copy)]
struct Transfer {
    is_hdr: bool,
    from_linear: &'static str,
    to_linear: &'static str,
    /// The gamma that converts an SDR signal to this transfer function's linear light.
    sdr_gamma: f64,
}

impl Transfer {
    const SDR: Self = Self { is_hdr: false, from_linear: "pow(X,1/2.4)", to_linear: "pow(X,2.4)", sdr_gamma: 2.4 };
    /// The PQ transfer function. PQ and HLG follow ITU-R BT.2100.
    const PQ: Self = Self {
        is_hdr: true,
        from_linear: "st(0,pow(X*0.0203,0.1593017578));pow((0.8359375+18.8515625*ld(0))/(1+18.6875*ld(0)),78.84375)",
        to_linear: "st(0,pow(X,1/78.84375));pow(max(ld(0)-0.8359375,0)/(18.8515625-18.6875*ld(0)),6.277394636)/0.0203",
        sdr_gamma: 2.4,
    };
    /// The HLG transfer function. HLG encodes scene light, to which a display applies a system gamma of 1.2.
    const HLG: Self = Self {
        is_hdr: true,
        from_linear: "st(0,X*0.265);if(lt(ld(0),1/12),sqrt(3*ld(0)),0.17883277*log(12*ld(0)-0.28466892)+0.55991073)",
        to_linear: "if(lt(X,0.5),X*X/3,(exp((X-0.55991073)/0.17883277)+0.28466892)/12)/0.265",
        sdr_gamma: 2.4 / 1.2,
    };
}

const BT709_TO_BT2020: Matrix = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]];
const BT2020_TO_BT709: Matrix = [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]];
const BT709_TO_P3: Matrix = [[0.8225, 0.1775, 0.0], [0.0332, 0.9668, 0.0], [0.0171, 0.0724, 0.9105]];
const P3_TO_BT709: Matrix = [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]];

/// A colour space with an HDR transfer function, a wide gamut, or both.
#[derive(Clone, Copy)]
pub struct WideColor {
    transfer: Transfer,
    /// For a wide gamut, the matrices that convert from BT.709's primaries and back to BT.709's.
    gamut: Option<[Matrix; 2]>,
}

impl WideColor {
    /// Identifies the colour space from ffmpeg's names for a video's tags. Returns `None` if sRGB needs no conversion.
    pub fn of(transfer: &str, primaries: &str) -> Option<Self> {
        let transfer = match transfer {
            "smpte2084" => Transfer::PQ,
            "arib-std-b67" => Transfer::HLG,
            _ => Transfer::SDR,
        };
        let gamut = match primaries {
            "bt2020" => Some([BT709_TO_BT2020, BT2020_TO_BT709]),
            "smpte432" => Some([BT709_TO_P3, P3_TO_BT709]),
            _ => None,
        };
        (transfer.is_hdr || gamut.is_some()).then_some(Self { transfer, gamut })
    }

    pub fn is_hdr(self) -> bool {
        self.transfer.is_hdr
    }

    /// The ffmpeg filters that convert sRGB to this colour space, keeping the colours' appearance.
    pub fn convert_srgb(self) -> String {
        let Transfer { from_linear, sdr_gamma, .. } = self.transfer;
        conversion(&format!("pow(X,{sdr_gamma})"), self.gamut.map(|[widening, _]| widening), from_linear)
    }

    /// The ffmpeg filters that convert this colour space to sRGB. HDR is tone-mapped: values above half of reference
    /// white roll off toward white.
    pub fn convert_to_srgb(self) -> String {
        let Transfer { is_hdr, to_linear, sdr_gamma, .. } = self.transfer;
        let decoding =
            if is_hdr { format!("st(1,({to_linear}));if(lt(ld(1),0.5),ld(1),1-0.25/ld(1))") } else { to_linear.into() };
        format!(
            "{},setparams=color_primaries=bt709:color_trc=bt709,\
             sidedata=delete:MASTERING_DISPLAY_METADATA,sidedata=delete:CONTENT_LIGHT_LEVEL",
            conversion(&decoding, self.gamut.map(|[_, narrowing]| narrowing), &format!("pow(X,1/{sdr_gamma})"))
        )
    }
}

fn conversion(decoding: &str, matrix: Option<Matrix>, encoding: &str) -> String {
    let mixing = matrix.map_or(String::new(), |[[rr, rg, rb], [gr, gg, gb], [br, bg, bb]]| {
        format!("colorchannelmixer=rr={rr}:rg={rg}:rb={rb}:gr={gr}:gg={gg}:gb={gb}:br={br}:bg={bg}:bb={bb},")
    });
    format!("format={WORKING_FORMAT},{},{mixing}{},format={WORKING_FORMAT}", lookup(decoding), lookup(encoding))
}

fn lookup(curve: &str) -> String {
    let expression = format!("'round(maxval*({}))'", curve.replace('X', "(val/maxval)"));
    format!("lutrgb=r={expression}:g={expression}:b={expression}")
}
