import { svg } from "../../../elements/dom.js";

/** @type {(path: string) => string} */
const gleam = (path) =>
  `<path d="${path}" fill="none" stroke="#fff" stroke-width="4" opacity=".7"/>`;

/** @type {Record<string, string>} */
const PICTURES = {
  cherry: `<path d="M30 56Q38 28 60 12q-2 28 10 50" fill="none" stroke="#4b7a22" stroke-width="4"/>
    <path d="M60 12q20-6 30 14-22 6-30-14" fill="#4ea53a" stroke="#2f6b1f"/>
    <g fill="#dc1f36" stroke="#8a0f1f"><circle cx="29" cy="67" r="19"/><circle cx="69" cy="73" r="19"/></g>
    ${gleam("M18 65q1-8 8-9M58 71q1-8 8-9")}`,
  lemon: `<g transform="rotate(-22 50 50)"><path d="M5 50q1-6 8-8C22 14 78 14 87 42q7 2 8 8-1 6-8 8C78 86 22 86 13 58q-7-2-8-8z" fill="#ffd92e" stroke="#b88a00"/>
    ${gleam("M26 42q8-11 24-12")}<path d="M62 64h0m10-7h0m-20 11h0" stroke="#d9a800" stroke-width="3"/></g>`,
  plum: `<path d="M50 28q-2-11-8-18" fill="none" stroke="#6b4226" stroke-width="4"/>
    <path d="M50 22Q60 2 82 10 72 28 50 22" fill="#4ea53a" stroke="#2f6b1f"/>
    <path d="M50 28C10 14 2 84 50 94 98 84 90 14 50 28z" fill="#7436b3" stroke="#431a70"/>
    <path d="M50 28q16 32 2 64" fill="none" stroke="#431a70"/>${gleam("M27 56q0-14 10-18")}`,
  bell: `<g stroke="#8f5a00"><circle cx="50" cy="13" r="6" fill="none" stroke-width="4"/><circle cx="50" cy="83" r="10" fill="#b9730a"/>
    <path d="M50 18c-20 0-25 16-26 32Q23 64 11 73v7h78v-7Q77 64 76 50c-1-16-6-32-26-32z" fill="#f7a81b"/>
    <path d="M16 69h68"/></g>${gleam("M34 52q0-18 9-23")}`,
  bar: `<rect x="4" y="27" width="92" height="46" rx="7" fill="#171b22"/>
    <rect x="9" y="32" width="82" height="36" rx="4" fill="none" stroke="#e9c873" stroke-width="1.5"/>
    <path d="M20 40v20h9a5 5 0 0 0 0-10h-9 8a5 5 0 0 0 0-10zM42 60l8-20 8 20m-13-5h10M66 60V40h8a5.5 5.5 0 0 1 0 11h-8 7l7 9" fill="none" stroke="#fff" stroke-width="4.5"/>`,
  seven: `<path d="M17 12h68v16Q58 54 56 91H29q4-34 31-59H31v8H17z" fill="#dc1f36" stroke="#e9b332" stroke-width="5"/>
    ${gleam("M25 20h34")}`,
};

/** @param {string} symbol */
export const symbolPicture = (symbol) =>
  svg(
    "0 0 100 100",
    `<g stroke-width="2.5" stroke-linecap="round" stroke-linejoin="round">${PICTURES[symbol]}</g>`,
  );
