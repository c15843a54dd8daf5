const CAPACITY = 5000;

/** A map that forgets what was set longest ago, so that a process can run for months. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    super.set(key, value);
    const [oldest] = this.keys();
    if (this.size > CAPACITY && oldest !== undefined) this.delete(oldest);
    return this;
  }
}
