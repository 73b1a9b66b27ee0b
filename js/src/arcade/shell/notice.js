// A card that lies over a board, to start a game or to give its result.

export const NOTICE_CSS = `
.notice {
  position: absolute; left: 50%; top: 50%; translate: -50% -50%; z-index: 9; width: 420px;
  display: grid; gap: 12px; padding: 22px 26px; border: 1.5px solid var(--line); border-radius: 20px;
  background: light-dark(#fff, #0e1411); box-shadow: 0 14px 44px #0005; text-align: center; animation: pop .3s
}
.upright .notice { width: 480px }
.notice b { font-size: 1.3em }
.upright .notice button { min-height: 68px }
`;
