// Twelve pictures on 100×100. They differ in outline as well as in colour.

/** @type {(count: number, shape: string) => string} */
const around = (count, shape) =>
  Array.from(
    { length: count },
    (_, index) => `<g transform="rotate(${(index * 360) / count} 50 50)">${shape}</g>`,
  ).join("");

/** @type {{en: string, de: string, markup: string}[]} */
export const PICTURES = [
  {
    en: "sun",
    de: "Sonne",
    markup: `<g fill="#f59e0b">${around(10, '<path d="m50 6 7 17H43z"/>')}</g>
      <circle cx="50" cy="50" r="23" fill="#fbbf24"/>`,
  },
  {
    en: "moon",
    de: "Mond",
    markup: `<path d="M48 12a38 38 0 1 0 38 50A31 31 0 0 1 48 12" fill="#4f46b8"/>
      <path d="m72 18 4 10 10 4-10 4-4 10-4-10-10-4 10-4z" fill="#8f88e8"/>`,
  },
  {
    en: "apple",
    de: "Apfel",
    markup: `<path d="M50 32C28 18 10 36 17 61c6 22 20 31 33 25 13 6 27-3 33-25 7-25-11-43-33-29" fill="#dc2f2f"/>
      <path d="M50 32q0-12-6-19" fill="none" stroke="#6b4226" stroke-width="5"/>
      <path d="M53 24q4-16 22-13-4 16-22 13" fill="#3c9d4e"/>
      <path d="M27 52q0-9 7-12" fill="none" stroke="#f8a5a5" stroke-width="5"/>`,
  },
  {
    en: "fish",
    de: "Fisch",
    markup: `<path d="m64 50 28-21-5 21 5 21zM34 32q12-18 26 2zM40 68q10 14 17-3z" fill="#0b7f96"/>
      <path d="M7 50q32-42 68 0-36 42-68 0" fill="#1cb5cf"/>
      <circle cx="25" cy="46" r="4" fill="#12303a"/>
      <path d="M37 38q7 12 0 24" fill="none" stroke="#0b7f96" stroke-width="3"/>`,
  },
  {
    en: "house",
    de: "Haus",
    markup: `<path d="M64 16h11v24H64zM21 46h58v41H21z" fill="#e3b27a"/>
      <path d="M8 50 50 12l42 38z" fill="#9a4a26"/><path d="M30 60h16v27H30z" fill="#5e3520"/>
      <path d="M55 60h16v15H55z" fill="#fff"/>`,
  },
  {
    en: "tree",
    de: "Baum",
    markup: `<path d="M44 76h12v17H44z" fill="#6b4226"/>
      <path d="m50 7 21 27H61l19 23H67l20 22H13l20-22H20l19-23H29z" fill="#1b7f45"/>`,
  },
  {
    en: "boat",
    de: "Boot",
    markup: `<path d="M53 8q27 22 31 54H53z" fill="#2563eb"/><path d="M47 22v40H19z" fill="#8ab4ff"/>
      <path d="M10 68h80L76 87H24z" fill="#1e2f66"/>`,
  },
  {
    en: "key",
    de: "Schlüssel",
    markup: `<g fill="none" stroke="#a67c12" stroke-width="10"><circle cx="32" cy="32" r="17"/>
      <path d="m45 45 39 39M78 78l-10 10M65 65 55 75"/></g>`,
  },
  {
    en: "umbrella",
    de: "Schirm",
    markup: `<path d="M50 9v71a9 9 0 0 1-18 0" fill="none" stroke="#3d3350" stroke-width="5"/>
      <path d="M8 54a42 40 0 0 1 84 0q-14-10-28 0-14-10-28 0-14-10-28 0" fill="#9333c9"/>
      <path d="M36 54q0-28 14-40 14 12 14 40-14-10-28 0" fill="#cf94f0"/>`,
  },
  {
    en: "rocket",
    de: "Rakete",
    markup: `<g transform="rotate(45 50 50)"><path d="M41 74h18l-9 27z" fill="#fb8a1e"/>
      <path d="m36 48-15 20v12l18-8h22l18 8V68L64 48z" fill="#e0452b"/>
      <path d="M50-2q26 28 12 75H38Q24 26 50-2" fill="#8d9bb0"/>
      <circle cx="50" cy="35" r="8" fill="#fff" stroke="#39465c" stroke-width="4"/></g>`,
  },
  {
    en: "cat",
    de: "Katze",
    markup: `<path d="m17 12 23 16h20l23-16 3 42c0 22-16 34-36 34S14 76 14 54z" fill="#2b2b33"/>
      <path d="M26 52q9-10 17 2-10 7-17-2M74 52q-9-10-17 2 10 7 17-2" fill="#c6ee5b"/>
      <path d="M44 64h12l-6 7z" fill="#f9a8c4"/>
      <path d="m35 68-13-2m14 8-11 3m40-9 13-2m-14 8 11 3" stroke="#fff" stroke-width="2"/>`,
  },
  {
    en: "flower",
    de: "Blume",
    markup: `<g fill="#f0579f">${around(5, '<ellipse cx="50" cy="27" rx="15" ry="19"/>')}</g>
      <circle cx="50" cy="50" r="12" fill="#fff3b0"/>`,
  },
];
