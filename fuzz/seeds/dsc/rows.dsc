belief network "n" // c
node A { name: "A"; type : discrete [ 2 ] = { "y", "n" }; position: (1, 2); }
node B { type : discrete [ 2 ] = { "u", "v" }; }
/* c */ probability ( A ) { 0.3, 0.7; }
probability ( B | A ) { (0) : 1, 0; default : 0.5, 0.5; }
