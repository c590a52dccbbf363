// A beam of length 10 along x, with a square section of side 1, in 20 x 2 x 2 hexahedra.
Point(1) = {0, 0, 0};
edge[] = Extrude {0, 1, 0} { Point{1}; Layers{2}; };
end[] = Extrude {0, 0, 1} { Curve{edge[1]}; Layers{2}; Recombine; };
body[] = Extrude {10, 0, 0} { Surface{end[1]}; Layers{20}; Recombine; };

Physical Surface("left", 1) = {end[1]};
Physical Surface("right", 2) = {body[0]};
Physical Surface("bottom", 3) = {body[2]};
Physical Surface("top", 4) = {body[4]};
Physical Surface("back", 5) = {body[3]};
Physical Surface("front", 6) = {body[5]};
Physical Volume("beam", 7) = {body[1]};
