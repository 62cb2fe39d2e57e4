"""How annotated Python becomes machine code, and the flat records that it works on."""
