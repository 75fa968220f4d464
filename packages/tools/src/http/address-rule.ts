// Tells public IP addresses from private and special ones.

import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

/** "public" for an address on the open internet; otherwise the name of its range, such as "loopback". */
export function addressRange(address: string): string {
  if (!ipaddr.isValid(address)) return "invalid";
  const parsed = unwrap(ipaddr.process(address));
  const range = parsed.range();
  if (range !== "unicast") return range;
  return parsed instanceof ipaddr.IPv6 && !parsed.match(GLOBAL_IPV6) ? "reserved" : "public";
}

/** On an IPv6-only network every IPv4 host has a NAT64 address, so judge the one inside it. */
function unwrap(address: ipaddr.IPv4 | ipaddr.IPv6): ipaddr.IPv4 | ipaddr.IPv6 {
  const isWrapped = address instanceof ipaddr.IPv6 && address.match(NAT64);
  return isWrapped ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
}

/** The range of the first address that is not public. One is enough to refuse a name: any of them may be dialled. */
export function forbiddenRange(addresses: readonly { address: string }[]): string | undefined {
  return addresses.map(({ address }) => addressRange(address)).find((range) => range !== "public");
}
