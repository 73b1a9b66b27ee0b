// The page of the game that `sameluck new` writes.

/** Plays it to its end, and waits for the score on the board. */
export async function playTemplate(page, turns, isNamed = false) {
  await page.getByText(`Turns left: ${turns}`).waitFor();
  let expected = 0;
  for (let turn = 0; turn < turns; turn++) {
    await page.getByRole("button", { name: "Roll" }).click();
    const pips = Number(await page.locator("#die").textContent());
    if (pips === 1) continue;
    expected += pips;
    await page.getByRole("button", { name: "Hold" }).click();
  }
  if (!isNamed) {
    await page.getByLabel("Your name").fill("<i>tester</i>");
    await page.keyboard.press("Enter");
  }
  await page.getByRole("row", { name: `1 <i>tester</i> ${expected}`, exact: true }).waitFor();
}
