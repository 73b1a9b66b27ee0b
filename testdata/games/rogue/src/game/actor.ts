export class Actor {
  constructor(
    public x: number,
    public y: number,
    public hp: number,
  ) {}
  get key() {
    return `${this.x},${this.y}`;
  }
}
