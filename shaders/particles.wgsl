// Computes particles in the vertex shader. The renderer joins quad.wgsl and this file into one module.
//
// Each instance is one Spray, drawn as a triangle list with six vertices for each particle. Core's frame/particles.rs
// has the same formula, and explains the fields.

struct Formula {
    colors: array<vec4f, 4>,
    tints_over_life: array<vec4f, 4>,
    sizes_over_life: vec4f,
    last_stops: vec3f,
    seed: u32,
    rates: vec4f,
    clocks: vec4f,
    source: vec4u,
    area: vec2f,
    velocity: vec2f,
    gravity: vec2f,
    size: vec2f,
    padding: vec2f,
    sway: vec2f,
    period: vec2u,
    sheet: vec2u,
    columns: u32,
    flags: u32,
    row_height: f32,
    life: f32,
    spread: f32,
    drag: f32,
    stretch: f32,
    twinkle: f32,
    speed_variation: f32,
    size_variation: f32,
    life_variation: f32,
    share: f32,
    thickness: f32,
    frame_rate: f32,
    frame_clock: f32,
    frame_scatter: f32,
    loop_phase: f32,
    loop_fade_rate: f32,
}

@group(3) @binding(0) var<uniform> formula: Formula;

struct Spray {
    @location(0) from_and_step: vec4f,
    @location(1) age_interval_and_turn: vec3f,
    @location(2) first_and_count: vec3u,
}

const FADING = 0.125;
const TAU = 6.283185307179586;

var<private> random_state: u32;

@vertex
fn place_particle_linear(@builtin(vertex_index) vertex: u32, spray: Spray) -> LinearVertex {
    return linear_vertex(particle(spray, vertex / 6u), corner_number(vertex));
}

@vertex
fn place_particle_exactly(@builtin(vertex_index) vertex: u32, spray: Spray) -> ExactVertex {
    return exact_vertex(particle(spray, vertex / 6u), corner_number(vertex));
}

// The corners of a quad's two triangles are 0, 1, 2 and 2, 1, 3.
fn corner_number(vertex: u32) -> u32 {
    return (0x312210u >> (vertex % 6u * 4u)) & 3u;
}

// A particle that does not show gives a quad with no area.
fn particle(spray: Spray, index: u32) -> Quad {
    let cell = vec2(index % formula.columns, index / formula.columns);
    let number = spray.first_and_count.xy + cell;
    let repeated = select(number % max(formula.period, vec2(1u)), number, formula.period == vec2(0u));
    random_state = hash(repeated.x + hash(repeated.y + formula.seed));
    let rank_and_stagger = random_pair();
    let lifetime_and_speed = random_pair();
    let age = spray.age_interval_and_turn.x - f32(index) * spray.age_interval_and_turn.y;
    let progress = age / (formula.life * (1.0 - formula.life_variation * lifetime_and_speed.x));
    var opacity = presence(rank_and_stagger.x, rank_and_stagger.y);
    let shows = opacity > 0.0 && progress < 1.0 && index < spray.first_and_count.z;

    let birthplace = spray.from_and_step.xy + spray.from_and_step.zw * f32(cell.x)
        + vec2(0.0, formula.row_height * f32(cell.y)) + (random_pair() - 0.5) * formula.area;
    let aim_and_scale = random_pair();
    let aim = spray.age_interval_and_turn.z + formula.spread * (aim_and_scale.x - 0.5);
    var launch = formula.velocity * varied(formula.speed_variation, lifetime_and_speed.y);
    if aim != 0.0 {
        let within_half_a_turn = aim - TAU * round(aim / TAU);
        let turn = vec2(cos(within_half_a_turn), sin(within_half_a_turn));
        launch = turn * launch.x + vec2(-turn.y, turn.x) * launch.y;
    }
    let travel_and_velocity = flight(launch, age);

    // The four numbers are for swaying, spinning, tumbling and twinkling.
    let randoms = vec4(random_pair(), random_pair());
    let clocks = formula.clocks + age * formula.rates;
    let beats = 12.0 + floor(randoms * 8.0);
    let phases = randoms * 64.0 + clocks * beats;
    let sway = vec2(wave(phases.x), wave(randoms.y * 64.0 + clocks.x * beats.y)) * formula.sway;
    let center = birthplace + travel_and_velocity.xy + sway;
    opacity *= 1.0 - formula.twinkle * (0.5 + 0.5 * wave(phases.w));

    let place = max(progress, 0.0) * formula.last_stops.z;
    let grown = dot(formula.sizes_over_life, weights_of_stops(place));
    var size = formula.size * (varied(formula.size_variation, aim_and_scale.y) * grown);
    var turns = 0.0;
    if formula.stretch > 0.0 {
        let velocity = travel_and_velocity.zw;
        size.x += length(velocity) * formula.stretch;
        turns = atan2(velocity.y, velocity.x + 1e-9) / TAU;
    } else if formula.rates.y != 0.0 {
        turns = phases.y * select(1.0, -1.0, randoms.x < 0.5);
    }
    if formula.rates.z != 0.0 {
        size.y *= 0.2 + 0.8 * abs(wave(phases.z));
    }
    let half = size * formula.padding * 0.5;

    let shade_and_pose = random_pair();
    let color = mix_of(formula.colors, shade_and_pose.x * formula.last_stops.x)
        * mix_of(formula.tints_over_life, max(progress, 0.0) * formula.last_stops.y);
    return Quad(
        select(vec4(0.0), vec4(center - half, center + half), shows),
        frame_of(shade_and_pose.y, age),
        floor(color * (opacity * 255.0) + 0.5) / 255.0,
        vec2(u32(fract(turns) * 65536.0) & 0xffffu, formula.flags),
        vec2(0.0),
    );
}

fn presence(rank: f32, stagger: f32) -> f32 {
    let by_thickness = min((formula.thickness * (1.0 + FADING) - rank / formula.share) / FADING, 1.0);
    let phase = formula.loop_phase + stagger;
    let in_loop = select(1.0, min(phase, 1.0 - phase) * formula.loop_fade_rate, formula.loop_fade_rate > 0.0);
    return select(min(by_thickness, in_loop), 0.0, rank >= formula.share);
}

fn flight(launch: vec2f, age: f32) -> vec4f {
    let decay = formula.drag * age;
    let series = 0.5 - decay * (1.0 / 6.0 - decay * (1.0 / 24.0 - decay / 120.0));
    var coasted = age * (1.0 - decay * series);
    var fallen = age * age * series;
    if decay >= 0.125 {
        coasted = (1.0 - exp(-decay)) / formula.drag;
        fallen = (age - coasted) / formula.drag;
    }
    let velocity = launch * (1.0 - formula.drag * coasted) + formula.gravity * coasted;
    return vec4(launch * coasted + formula.gravity * fallen, velocity);
}

fn frame_of(random: f32, age: f32) -> vec4u {
    let count = formula.sheet.x * formula.sheet.y;
    if count == 1u {
        return formula.source;
    }
    let frame = u32(random * formula.frame_scatter * f32(count) + formula.frame_clock + age * formula.frame_rate) % count;
    let corner = vec2(frame % formula.sheet.x, frame / formula.sheet.x) * (formula.source.zw - formula.source.xy);
    return formula.source + corner.xyxy;
}

fn random_pair() -> vec2f {
    random_state = hash(random_state);
    return vec2f(vec2(random_state & 0xffffu, random_state >> 16u)) / 65536.0;
}

fn hash(number: u32) -> u32 {
    let state = number * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn varied(variation: f32, random: f32) -> f32 {
    return 1.0 + variation * (2.0 * random - 1.0);
}

// The weight of each of four stops at a place from 0 to 3. Weights spare the shader from indexing by a variable.
fn weights_of_stops(place: f32) -> vec4f {
    return max(1.0 - abs(place - vec4(0.0, 1.0, 2.0, 3.0)), vec4(0.0));
}

fn mix_of(stops: array<vec4f, 4>, place: f32) -> vec4f {
    return mat4x4f(stops[0], stops[1], stops[2], stops[3]) * weights_of_stops(place);
}
