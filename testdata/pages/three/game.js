import * as THREE from "three";

const { tally } = window;
const view = document.getElementById("view");
const renderer = new THREE.WebGLRenderer();
renderer.setSize(view.clientWidth, view.clientHeight);
view.append(renderer.domElement);

const camera = new THREE.PerspectiveCamera(60, view.clientWidth / view.clientHeight);
camera.position.z = 5;
const map = await new THREE.TextureLoader().loadAsync("target.png");
const target = new THREE.Mesh(
  new THREE.BoxGeometry(2, 2, 2),
  new THREE.MeshLambertMaterial({ map }),
);
const scene = new THREE.Scene().add(target, new THREE.HemisphereLight(0xffffff, 0x444444, 3));

renderer.domElement.addEventListener("pointerdown", ({ clientX, clientY }) => {
  const { left, top, width, height } = renderer.domElement.getBoundingClientRect();
  const ray = new THREE.Raycaster();
  ray.setFromCamera(
    new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
    camera,
  );
  for (const { point } of ray.intersectObject(target)) {
    tally.hits++;
    tally.mix(point.x, point.y, point.z, Math.random());
  }
});
addEventListener("keydown", ({ key }) => {
  if (key.startsWith("Arrow")) tally.mix(++tally.moves, performance.now());
});
renderer.setAnimationLoop((time) => {
  target.rotation.y = time / 1000;
  renderer.render(scene, camera);
  tally.mix(target.matrixWorld.elements[0]);
});
document.body.dataset.ready = "";
