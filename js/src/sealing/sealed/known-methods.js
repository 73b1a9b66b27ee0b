/**
 * The methods that sealed code finds on the built-in classes: those of Node 20, and those that
 * `newer.js` adds. Whatever else an engine has is hidden, so that a game cannot come to rely on it.
 * @type {Record<string, {own: string, instance?: string}>}
 */
export const KNOWN_METHODS = {
  Array: {
    own: "from fromAsync isArray of",
    instance: `at concat copyWithin entries every fill filter find findIndex findLast findLastIndex
      flat flatMap forEach includes indexOf join keys lastIndexOf map pop push reduce
      reduceRight reverse shift slice some sort splice toLocaleString toReversed toSorted
      toSpliced toString unshift values with`,
  },
  ArrayBuffer: {
    own: "isView",
    instance: "resize slice",
  },
  BigInt: {
    own: "asIntN asUintN",
    instance: "toLocaleString toString valueOf",
  },
  DataView: {
    own: "",
    instance: `getBigInt64 getBigUint64 getFloat32 getFloat64 getInt16 getInt32 getInt8 getUint16
      getUint32 getUint8 setBigInt64 setBigUint64 setFloat32 setFloat64 setInt16 setInt32
      setInt8 setUint16 setUint32 setUint8`,
  },
  Date: {
    own: "UTC now parse",
    instance: `getDate getDay getFullYear getHours getMilliseconds getMinutes getMonth getSeconds
      getTime getTimezoneOffset getUTCDate getUTCDay getUTCFullYear getUTCHours
      getUTCMilliseconds getUTCMinutes getUTCMonth getUTCSeconds getYear setDate setFullYear
      setHours setMilliseconds setMinutes setMonth setSeconds setTime setUTCDate
      setUTCFullYear setUTCHours setUTCMilliseconds setUTCMinutes setUTCMonth setUTCSeconds
      setYear toDateString toGMTString toISOString toJSON toLocaleDateString toLocaleString
      toLocaleTimeString toString toTimeString toUTCString valueOf`,
  },
  Error: {
    own: "captureStackTrace isError",
    instance: "toString",
  },
  Iterator: {
    own: "concat from",
    instance: "drop every filter find flatMap forEach map reduce some take toArray",
  },
  JSON: {
    own: "parse stringify",
  },
  Map: {
    own: "groupBy",
    instance: `clear delete entries forEach get getOrInsert getOrInsertComputed has keys set
      values`,
  },
  Number: {
    own: "isFinite isInteger isNaN isSafeInteger parseFloat parseInt",
    instance: "toExponential toFixed toLocaleString toPrecision toString valueOf",
  },
  Object: {
    own: `assign create defineProperties defineProperty entries freeze fromEntries
      getOwnPropertyDescriptor getOwnPropertyDescriptors getOwnPropertyNames
      getOwnPropertySymbols getPrototypeOf groupBy hasOwn is isExtensible isFrozen isSealed
      keys preventExtensions seal setPrototypeOf values`,
    instance: `__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ hasOwnProperty
      isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf`,
  },
  Reflect: {
    own: `apply construct defineProperty deleteProperty get getOwnPropertyDescriptor
      getPrototypeOf has isExtensible ownKeys preventExtensions set setPrototypeOf`,
  },
  RegExp: {
    own: "escape",
    instance: "compile exec test toString",
  },
  Set: {
    own: "",
    instance: `add clear delete difference entries forEach has intersection isDisjointFrom isSubsetOf
      isSupersetOf keys symmetricDifference union values`,
  },
  String: {
    own: "fromCharCode fromCodePoint raw",
    instance: `anchor at big blink bold charAt charCodeAt codePointAt concat endsWith fixed fontcolor
      fontsize includes indexOf isWellFormed italics lastIndexOf link localeCompare match
      matchAll normalize padEnd padStart repeat replace replaceAll search slice small split
      startsWith strike sub substr substring sup toLocaleLowerCase toLocaleUpperCase
      toLowerCase toString toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart
      valueOf`,
  },
  Symbol: {
    own: "for keyFor",
    instance: "toString valueOf",
  },
  TypedArray: {
    own: "from of",
    instance: `at copyWithin entries every fill filter find findIndex findLast findLastIndex forEach
      includes indexOf join keys lastIndexOf map reduce reduceRight reverse set slice some
      sort subarray toLocaleString toReversed toSorted toString values with`,
  },
  Uint8Array: {
    own: "fromBase64 fromHex",
    instance: "toBase64 toHex",
  },
  WeakMap: {
    own: "",
    instance: "delete get getOrInsert getOrInsertComputed has set",
  },
  WeakSet: {
    own: "",
    instance: "add delete has",
  },
};
