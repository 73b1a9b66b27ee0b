//! One throw, in rapier. The top of the ledge is at height 0.

use glam::Vec2;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use crate::Crate;

/// Two and a half seconds.
const TICKS: u32 = 150;
const HAND: Vec2 = Vec2::new(-10.0, 1.0);

/// Moves the crates to where a ball of this velocity leaves them.
pub fn throw(crates: &mut [Crate], velocity: Vec2) {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(3.0, 0.5).translation(Vec2::NEG_Y / 2.0), None);
    let ball = RigidBodyBuilder::dynamic().translation(HAND).linvel(velocity);
    world.insert(ball, ColliderBuilder::ball(0.4).density(6.0).restitution(0.3));
    let bodies = Vec::from_iter(crates.iter().map(|it| {
        let body = RigidBodyBuilder::dynamic().translation(it.at.into()).rotation(it.angle);
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5)).0
    }));
    for _ in 0..TICKS {
        world.step();
    }
    for (moved, body) in crates.iter_mut().zip(bodies) {
        let body = &world.bodies[body];
        *moved = Crate { at: body.translation().into(), angle: body.rotation().angle() };
    }
}
