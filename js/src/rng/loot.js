import { refuse } from "./refuse.js";
import { sumOf, wholeWeights } from "./weights.js";

/**
 * Walker's alias method, as plain JSON: index `i` stands `stands[i]` times in `total`, and otherwise
 * gives way to `aliases[i]`.
 * @typedef {{total: number, stands: number[], aliases: number[]}} LootTable
 */

/** Up to here a weight times the count is exact. */
const MAX_WEIGHTS = 2 ** 22;

/**
 * Prepares weights, which may be fractions, so that a draw takes the same time however many there are.
 * @param {ArrayLike<number>} weights
 * @returns {LootTable}
 */
export function lootTable(weights) {
  if (weights?.length > MAX_WEIGHTS) {
    refuse(`a loot table takes at most ${MAX_WEIGHTS} weights`, weights.length);
  }
  const wholes = wholeWeights(weights);
  const total = sumOf(wholes);
  const stands = wholes.map((weight) => weight * wholes.length);
  const aliases = [...wholes.keys()];
  const light = aliases.filter((index) => stands[index] < total);
  const heavy = aliases.filter((index) => stands[index] >= total);
  // The sums are exact, so a heavy index is left for as long as a light one is.
  for (let taker = light.pop(); taker !== undefined; taker = light.pop()) {
    const giver = /** @type {number} */ (heavy.pop());
    aliases[taker] = giver;
    stands[giver] -= total - stands[taker];
    (stands[giver] < total ? light : heavy).push(giver);
  }
  return { total, stands, aliases };
}

/**
 * An index of the table's weights, each as likely as its weight. It makes two draws.
 * @param {{below: (n: number) => number, weighted: (weights: number[]) => number}} generator
 * @param {LootTable} table
 * @returns {number}
 */
export function loot(generator, table) {
  if (!(Array.isArray(table?.stands) && table.stands.length === table.aliases?.length)) {
    refuse("loot needs what lootTable(weights) gives", table);
  }
  const index = generator.below(table.stands.length);
  const stands = table.stands[index];
  return generator.weighted([stands, table.total - stands]) ? table.aliases[index] : index;
}
