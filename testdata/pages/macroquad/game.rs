use macroquad::prelude::*;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// The page gives this function, which only stores its three numbers.
    safe fn report(hits: u32, moves: u32, place: f32);
}

#[macroquad::main("paddle")]
async fn main() {
    rand::srand(miniquad::date::now() as u64);
    let picture = load_texture("target.png").await.expect("the picture lies beside the page");
    let middle = vec2(200.0, 150.0);
    let mut paddle = 200.0;
    let mut hits = 0;
    let mut moves = 0;
    loop {
        if is_key_down(KeyCode::Right) {
            moves += 1;
            paddle += 120.0 * get_frame_time();
        }
        let is_on_target = middle.distance(mouse_position().into()) < 64.0;
        if is_mouse_button_pressed(MouseButton::Left) && is_on_target {
            hits += 1;
            paddle = rand::gen_range(0.0, 300.0);
        }
        clear_background(DARKBLUE);
        draw_texture(&picture, middle.x - 8.0, middle.y - 8.0, WHITE);
        draw_rectangle(paddle, 280.0, 40.0, 10.0, WHITE);
        draw_text(&format!("{hits} hits"), 10.0, 20.0, 20.0, WHITE);
        report(hits, moves, paddle + picture.width());
        next_frame().await;
    }
}
