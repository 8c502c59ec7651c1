import Ajv from 'ajv';
import addFormats from 'ajv-formats';

const TRANSPORT_HEADERS = [
  'connection',
  'content-length',
  'content-type',
  'date',
  'keep-alive',
  'transfer-encoding',
  'vary',
];

/** Calls routes by their operation ids, and holds both directions to the OpenAPI document. */
export class Contract {
  document;
  operations;
  private readonly ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
  private readonly succeeded = new Set();

  load(document) {
    this.document = document;
    this.operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method })),
    );
    // Closed, so that a field which the document lacks fails too.
    const components = structuredClone(document.components);
    for (const schema of Object.values(components.schemas)) schema.additionalProperties = false;
    this.ajv.addSchema({ components }, 'api');
  }

  /** `outcome` is the status of a success, or the code of a refusal. */
  async call(client, id, outcome, { body, query = {}, accept = 'application/json', ...ids } = {}) {
    const { path, method, parameters, requestBody, responses } = this.operations.find(
      ({ operationId }) => operationId === id,
    );
    const url = `${path.replace(/\{(\w+)\}/g, (_, name) => ids[name])}?${new URLSearchParams(query).toString()}`;
    const response = await client.request(method.toUpperCase(), url, body, { accept });
    expect([id, response.body?.code ?? response.status]).toEqual([id, outcome]);

    const { content, headers } = responses[response.status];
    const declared = Object.keys(headers).map((name) => name.toLowerCase());
    const sent = Object.keys(response.headers).filter((name) => !TRANSPORT_HEADERS.includes(name));
    expect(declared).toEqual(expect.arrayContaining(sent));
    if (content) {
      const [type] = response.headers['content-type'].split(';');
      expect(type).toBe(response.status < 400 ? accept : 'application/problem+json');
      this.check(content[type].schema, response.body ?? response.text);
    } else {
      expect(response.text).toBe('');
    }

    if (response.status < 400) {
      this.succeeded.add(id);
      if (declared.includes('cache-status')) expect(sent).toContain('cache-status');
      if (requestBody) this.check(requestBody.content['application/json'].schema, body);
      const given = { ...ids, ...query };
      expect(parameters.map(({ name }) => name)).toEqual(
        expect.arrayContaining(Object.keys(given)),
      );
      for (const { name, required, schema } of parameters) {
        if (required || name in given) this.check(schema, given[name]);
      }
    }
    return response.body;
  }

  unseen() {
    return this.operations
      .map(({ operationId }) => operationId)
      .filter((id) => !this.succeeded.has(id));
  }

  private check(schema, value) {
    this.ajv.validate(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')), value);
    expect(this.ajv.errors?.map((error) => ({ ...error, value })) ?? []).toEqual([]);
  }
}
