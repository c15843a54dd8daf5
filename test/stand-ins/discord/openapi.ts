import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { dataPath } from '../../data.ts';

let loaded;

function load() {
  const spec = JSON.parse(readFileSync(dataPath('discord', 'openapi.json'), 'utf8'));
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
  return { spec, ajv: ajv.addSchema(spec, 'discord') };
}

const shapeOf = (path: string) => path.replace(/\{\w+\}|:\w+/g, '*');

/** What Discord's OpenAPI file has against a call, if anything. */
export function openApiProblem(route: string, body: unknown): string | undefined {
  loaded ??= load();
  const { spec, ajv } = loaded;
  const [verb, pattern] = route.split(' ');
  const method = verb.toLowerCase();
  const path = Object.keys(spec.paths).find((known) => shapeOf(known) === shapeOf(pattern));
  const operation = spec.paths[path]?.[method];
  if (!operation) return 'the route does not exist';
  if (!operation.requestBody) return body === undefined ? undefined : 'the route takes no body';
  const pointer = ['paths', path, method, 'requestBody', 'content', 'application/json', 'schema']
    .map((key) => encodeURIComponent(key.replaceAll('/', '~1')))
    .join('/');
  const validate = ajv.getSchema(`discord#/${pointer}`);
  return validate(body) ? undefined : ajv.errorsText(validate.errors);
}
