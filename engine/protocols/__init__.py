"""What a GUI talks to: UCCI, UCI and CECP on standard input and output.

A protocol only translates. `loop` reads lines and hands each to the protocol that the last
handshake chose; the protocol turns it into work on the `session`, which outlasts handshakes.
"""
