// WebGL that accepts everything and draws nothing. It answers what engines ask as they start.

import { cyrb128 } from "../../../rng/hash.js";
import { ignore } from "../platform/patch.js";

/** @import { Side } from "../types.js" */

/** The type of a shader's variable, as the name of a constant and its value. @type {Record<string, [string, number]>} */
const TYPES = {
  int: ["INT", 0x1404],
  uint: ["UNSIGNED_INT", 0x1405],
  float: ["FLOAT", 0x1406],
  vec2: ["FLOAT_VEC2", 0x8b50],
  vec3: ["FLOAT_VEC3", 0x8b51],
  vec4: ["FLOAT_VEC4", 0x8b52],
  ivec2: ["INT_VEC2", 0x8b53],
  ivec3: ["INT_VEC3", 0x8b54],
  ivec4: ["INT_VEC4", 0x8b55],
  bool: ["BOOL", 0x8b56],
  mat2: ["FLOAT_MAT2", 0x8b5a],
  mat3: ["FLOAT_MAT3", 0x8b5b],
  mat4: ["FLOAT_MAT4", 0x8b5c],
  sampler2D: ["SAMPLER_2D", 0x8b5e],
  samplerCube: ["SAMPLER_CUBE", 0x8b60],
};

/** The constants that engines compare with numbers of their own. Any other one is a number that follows from its name. @type {Record<string, number>} */
const CONSTANTS = {
  ...Object.fromEntries(Object.values(TYPES)),
  NO_ERROR: 0,
  NONE: 0,
  BYTE: 0x1400,
  UNSIGNED_BYTE: 0x1401,
  SHORT: 0x1402,
  UNSIGNED_SHORT: 0x1403,
  TEXTURE0: 0x84c0,
  FRAGMENT_SHADER: 0x8b30,
  VERTEX_SHADER: 0x8b31,
  ACTIVE_UNIFORMS: 0x8b86,
  ACTIVE_ATTRIBUTES: 0x8b89,
  FRAMEBUFFER_COMPLETE: 0x8cd5,
  COMPILE_STATUS: 0x8b81,
  LINK_STATUS: 0x8b82,
  VALIDATE_STATUS: 0x8b83,
  COMPLETION_STATUS_KHR: 0x91b1,
  // An engine that was compiled to WebAssembly asks for these by their numbers.
  MAX_TEXTURE_SIZE: 0x0d33,
  VENDOR: 0x1f00,
  RENDERER: 0x1f01,
  VERSION: 0x1f02,
  SHADING_LANGUAGE_VERSION: 0x8b8c,
  VIEWPORT: 0x0ba2,
  SCISSOR_BOX: 0x0c10,
  CURRENT_PROGRAM: 0x8b8d,
  FRAMEBUFFER_BINDING: 0x8ca6,
  COMPRESSED_TEXTURE_FORMATS: 0x86a3,
  MAX_VIEWPORT_DIMS: 0x0d3a,
  MAX_CUBE_MAP_TEXTURE_SIZE: 0x851c,
  MAX_3D_TEXTURE_SIZE: 0x8073,
  MAX_ARRAY_TEXTURE_LAYERS: 0x88ff,
  MAX_RENDERBUFFER_SIZE: 0x84e8,
  MAX_SAMPLES: 0x8d57,
  MAX_DRAW_BUFFERS: 0x8824,
  MAX_COLOR_ATTACHMENTS: 0x8cdf,
  MAX_VERTEX_ATTRIBS: 0x8869,
  MAX_TEXTURE_IMAGE_UNITS: 0x8872,
  MAX_VERTEX_TEXTURE_IMAGE_UNITS: 0x8b4c,
  MAX_COMBINED_TEXTURE_IMAGE_UNITS: 0x8b4d,
  MAX_VERTEX_UNIFORM_VECTORS: 0x8dfb,
  MAX_FRAGMENT_UNIFORM_VECTORS: 0x8dfd,
  MAX_VARYING_VECTORS: 0x8dfc,
  MAX_UNIFORM_BLOCK_SIZE: 0x8a30,
  MAX_UNIFORM_BUFFER_BINDINGS: 0x8a2f,
};
const STATUSES = ["COMPILE_STATUS", "LINK_STATUS", "VALIDATE_STATUS", "COMPLETION_STATUS_KHR"].map(
  (name) => CONSTANTS[name],
);

const EXTENSIONS =
  `ANGLE_instanced_arrays EXT_blend_minmax EXT_color_buffer_float EXT_color_buffer_half_float EXT_frag_depth
  EXT_sRGB EXT_shader_texture_lod EXT_texture_filter_anisotropic OES_element_index_uint OES_standard_derivatives
  OES_texture_float OES_texture_float_linear OES_texture_half_float OES_texture_half_float_linear OES_vertex_array_object
  WEBGL_depth_texture WEBGL_draw_buffers WEBGL_lose_context`.split(/\s+/);

/** The name of each constant that has been asked for. @type {Map<number, string>} */
const names = new Map(Object.entries(CONSTANTS).map(([name, value]) => [value, name]));

/** @param {string} name */
function memberNamed(name) {
  if (/^[A-Z]/.test(name)) {
    const value = CONSTANTS[name] ?? 0x10000 + (cyrb128(name)[0] >>> 4);
    if (!names.has(value)) names.set(value, name);
    return value;
  }
  if (/^(create|fenceSync)/.test(name)) return () => ({});
  if (/^is[A-Z]/.test(name)) return () => name !== "isContextLost";
  return /^[a-z]/.test(name) && name !== "then" && name !== "toJSON" ? ignore : undefined;
}

/**
 * Gives `owner` every constant and method that it is asked for. It keeps each, so that a draw call costs
 * no more than any empty function.
 * @template {object} Owner
 * @param {Owner} owner
 * @returns {Owner}
 */
function withEveryMember(owner) {
  const inherited = Object.getPrototypeOf(owner);
  const maker = new Proxy(Object.create(inherited), {
    get(rest, name, receiver) {
      if (typeof name !== "string" || name in rest) return Reflect.get(rest, name, receiver);
      const value = memberNamed(name);
      if (value !== undefined)
        Object.defineProperty(owner, name, { value, writable: true, configurable: true });
      return value;
    },
  });
  return Object.setPrototypeOf(owner, maker);
}

/**
 * Drops the lines under an `#if`. An engine treats an unlisted uniform as unused, which is harmless, but may
 * have no value for one that is listed by mistake.
 * @param {string} source
 */
function withoutConditionalLines(source) {
  let depth = 0;
  return source.replace(/^.*$/gm, (line) => {
    if (/^\s*#\s*if/.test(line)) depth++;
    const kept = depth === 0 ? line : "";
    if (/^\s*#\s*endif/.test(line)) depth--;
    return kept;
  });
}

/** The variables that a program's shaders declare with one of these words. @type {(program: any, words: string, stage?: number) => {name: string, type: number, size: number}[]} */
function variablesOf(program, words, stage) {
  const shaders = (program.shaders ?? []).filter(
    (/** @type {any} */ shader) => !stage || shader.stage === stage,
  );
  const source = shaders
    .map((/** @type {any} */ shader) => shader.source)
    .join("\n")
    .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  const declaration = new RegExp(
    String.raw`\b(?:${words})\s+(?:\w+p\s+)?(\w+)\s+(\w+)\s*(?:\[\s*(\w+)\s*\])?\s*;`,
    "g",
  );
  const found = new Map();
  for (const [, type, name, length] of (stage ? source : withoutConditionalLines(source)).matchAll(
    declaration,
  )) {
    if (!Object.hasOwn(TYPES, type)) continue;
    found.set(name, {
      name: length ? `${name}[0]` : name,
      type: TYPES[type][1],
      size: Number(length) || 1,
    });
  }
  return [...found.values()];
}

/** @type {(side: Side) => Record<string, any>} */
export function createWebGl(side) {
  /** @param {number} version */
  function contextClass(version) {
    class Context {
      #settings;
      /** @param {any} canvas @param {object} [settings] */
      constructor(canvas, settings) {
        this.canvas = canvas;
        this.#settings = settings;
      }
      get drawingBufferWidth() {
        return this.canvas.width;
      }
      get drawingBufferHeight() {
        return this.canvas.height;
      }
      getContextAttributes() {
        return {
          alpha: true,
          antialias: true,
          depth: true,
          stencil: false,
          premultipliedAlpha: true,
          ...this.#settings,
        };
      }
      getSupportedExtensions() {
        return [...EXTENSIONS];
      }
      /** @param {string} name */
      getExtension(name) {
        return EXTENSIONS.includes(name) ? withEveryMember({}) : null;
      }
      /** @param {number} parameter */
      getParameter(parameter) {
        const name = names.get(parameter) ?? "";
        if (name === "VERSION") return `WebGL ${version}.0`;
        if (/VERSION|VENDOR|RENDERER/.test(name)) return `WebGL GLSL ES ${2 * version - 1}.00`;
        if (/^(VIEWPORT|SCISSOR_BOX)$/.test(name))
          return Int32Array.of(0, 0, this.canvas.width, this.canvas.height);
        if (/_(DIMS|RANGE)$/.test(name)) return Int32Array.of(4096, 4096);
        if (/FORMATS$/.test(name)) return new Uint32Array();
        if (!name.startsWith("MAX_")) return /BINDING|CURRENT/.test(name) ? null : 0;
        return (
          2 **
          Math.floor(
            side.reading("a limit of WebGL", /SIZE|VECTORS|COMPONENTS/.test(name) ? 12 : 4),
          )
        );
      }
      getShaderPrecisionFormat() {
        return { precision: 23, rangeMin: 127, rangeMax: 127 };
      }
      /** @param {number} stage */
      createShader(stage) {
        return { stage, source: "" };
      }
      /** @type {(shader: any, source: string) => void} */
      shaderSource(shader, source) {
        shader.source = source;
      }
      /** @param {any} shader */
      getShaderSource(shader) {
        return shader.source;
      }
      /** @type {(program: any, shader: object) => void} */
      attachShader(program, shader) {
        program.shaders = [...(program.shaders ?? []), shader];
      }
      /** @param {any} program */
      linkProgram(program) {
        program.attributes = variablesOf(program, "attribute|in", CONSTANTS.VERTEX_SHADER);
        program.uniforms = variablesOf(program, "uniform");
      }
      /** @type {(program: any, parameter: number) => number | boolean} */
      getProgramParameter(program, parameter) {
        if (parameter === CONSTANTS.ACTIVE_ATTRIBUTES) return program.attributes.length;
        if (parameter === CONSTANTS.ACTIVE_UNIFORMS) return program.uniforms.length;
        return STATUSES.includes(parameter) || 0;
      }
      /** @type {(program: any, index: number) => object} */
      getActiveAttrib(program, index) {
        return program.attributes[index];
      }
      /** @type {(program: any, index: number) => object} */
      getActiveUniform(program, index) {
        return program.uniforms[index];
      }
      /** @type {(program: any, name: string) => number} */
      getAttribLocation(program, name) {
        return program.attributes.findIndex(
          (/** @type {any} */ attribute) => attribute.name === name,
        );
      }
      /** @param {any[]} values */
      readPixels(...values) {
        values[6]?.fill?.(side.reading("the pixels of a canvas", 0) ? 255 : 0);
      }
      getUniformLocation = () => ({});
      getUniformBlockIndex = () => 0;
      getShaderParameter = () => true;
      getShaderInfoLog = () => "";
      getProgramInfoLog = () => "";
      getInternalformatParameter = () => Int32Array.of(4);
      getError = () => CONSTANTS.NO_ERROR;
      checkFramebufferStatus = () => CONSTANTS.FRAMEBUFFER_COMPLETE;
    }
    withEveryMember(Context.prototype);
    Object.defineProperty(Context, "name", {
      value: version === 1 ? "WebGLRenderingContext" : "WebGL2RenderingContext",
    });
    return withEveryMember(Context);
  }

  const objects =
    "Buffer Framebuffer Program Query Renderbuffer Sampler Shader Sync Texture UniformLocation VertexArrayObject";
  return {
    ...Object.fromEntries(objects.split(" ").map((name) => [`WebGL${name}`, class {}])),
    WebGLRenderingContext: contextClass(1),
    WebGL2RenderingContext: contextClass(2),
  };
}
